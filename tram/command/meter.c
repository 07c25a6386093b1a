#include "tram/command/meter.h"

#include "tram/command/event.h"
#include "tram/support/clock.h"

#include <inttypes.h>
#include <stdio.h>

/* The part of the memory limit that is left for malloc. */
#define SCRATCH_SHARE 0.125

void tram_set_budget(Tram *tram, TramBudget budget)
{
    tram->host.budget = budget;
}

void tram_cancel(Tram *tram)
{
    atomic_store(&tram->meter->cancelled, true);
}

void meter_start(Tram *tram)
{
    Meter *meter = tram->meter;
    meter->running = true;
    meter->rewrites_before = machine_rewrites(tram->machine);
    meter->deadline = tram->host.budget.seconds > 0 ? clock_seconds() + tram->host.budget.seconds : 0;
    check_limits(0);
}

void meter_stop(Tram *tram)
{
    tram->meter->running = false;
}

static uint64_t rewrite_limit(const Tram *tram)
{
    uint64_t own = tram->meter->rewrite_switch, given = tram->host.budget.rewrites;
    return own && (!given || own < given) ? own : given;
}

void meter_check_rewrites(Tram *tram)
{
    uint64_t budget = rewrite_limit(tram), made = machine_rewrites(tram->machine);
    if (budget && made > tram->meter->rewrites_before && made - tram->meter->rewrites_before > budget)
        fault_raise(FAULT_REWRITES);
}

static bool is_cancelled(const Tram *tram)
{
    const TramHost *host = &tram->host;
    return atomic_load(&tram->meter->cancelled) || (host->stop && __atomic_load_n(host->stop, __ATOMIC_RELAXED)) ||
           (host->poll && host->poll(host->context));
}

static void check(void *context, size_t scratch)
{
    Tram *tram = context;
    Meter *meter = tram->meter;
    if (is_cancelled(tram))
        fault_raise(FAULT_CANCELLED);
    if ((double)scratch > SCRATCH_SHARE * (double)tram->host.memory_limit)
        fault_raise(FAULT_MEMORY);
    collector_check_share(0);
    event_pulse(tram);
    if (!meter->running)
        return;
    meter_check_rewrites(tram);
    if (meter->deadline && clock_seconds() > meter->deadline)
        fault_raise(FAULT_TIME);
}

LimitCheck meter_limit_check(Tram *tram)
{
    return (LimitCheck){tram, check};
}

TramStatus meter_report(Tram *tram, Fault fault)
{
    const TramHost *host = &tram->host;
    size_t megabytes = host->memory_limit >> 20;
    uint64_t milliseconds = (uint64_t)(host->budget.seconds * 1e3 + 0.5);
    char remark[256] = "";
    SearchTotals totals = tram->machine ? search_running_totals(tram->machine) : (SearchTotals){0};
    if (totals.states)
        (void)snprintf(remark, sizeof remark, " (the search had seen %zu state%s, and was complete to depth %zu)",
                       totals.states, totals.states == 1 ? "" : "s", totals.complete_depth);
    if (tram->meter->remark)
        (void)snprintf(remark, sizeof remark, " (%s)", tram->meter->remark);
    tram->meter->remark = NULL;
    switch (fault) {
    case FAULT_REPORTED: return TRAM_FAILED;
    case FAULT_CANCELLED:
        return report_limit(host, TRAM_CANCELLED, tram->place, "this command was cancelled%s", remark);
    case FAULT_REWRITES:
        return report_limit(host, TRAM_OUT_OF_REWRITES, tram->place,
                            "too many rewrites: this command passed the limit of %" PRIu64 "%s", rewrite_limit(tram),
                            remark);
    case FAULT_TIME:
        return report_limit(
            host, TRAM_OUT_OF_TIME, tram->place, "timeout: this command passed the time limit of %" PRIu64 " %s%s",
            milliseconds % 1000 ? milliseconds : milliseconds / 1000, milliseconds % 1000 ? "ms" : "s", remark);
    case FAULT_DEPTH:
        return report_limit(
            host, TRAM_OUT_OF_MEMORY, tram->place,
            "out of stack: this command is too deep for the memory limit of %zu MB; does it terminate?%s", megabytes,
            remark);
    default:
        return report_limit(host, TRAM_OUT_OF_MEMORY, tram->place,
                            "out of memory: this command passed the limit of %zu MB; does it terminate?%s%s", megabytes,
                            remark, tram->machine ? machine_remark(tram->machine) : "");
    }
}
