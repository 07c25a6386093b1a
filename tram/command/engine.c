/* The engine's handle, and the edge where faults become diagnostics. */
#include "tram/command/state.h"

#include "tram/machine/profile.h"
#include "tram/native/native.h"

#include <stdlib.h>

static Term reduce_here(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    return machine_reduce(machine, input);
}

static void open_machine(void *argument)
{
    Tram *tram = argument;
    tram->library.machine = tram->machine = machine_new(&tram->host);
    if (!tram->machine || !(tram->host.interpret || native_attach(tram->machine)))
        fault_raise(FAULT_MEMORY);
}

Tram *tram_new(const TramHost *host)
{
    size_t limit = host->memory_limit ? host->memory_limit : tram_default_memory_limit(1);
    Tram *tram = calloc(1, sizeof *tram);
    if (!tram)
        return NULL;
    collector_start(tram->meter.heap_share = (size_t)((double)limit * COLLECTOR_SHARE));
    tram->host = *host;
    tram->host.memory_limit = limit;
    tram->end = tram + 1;
    tram->roots = (RootRange){.base = tram, .top = &tram->end};
    collector_add_roots(&tram->roots);
    tram->library.host = &tram->host;
    tram->reducer.reduce = reduce_here;
    tram->transcript = (Text){.drain = host->write, .context = host->context};
    tram->stack = stack_new((size_t)((double)limit * STACK_SHARE));
    if (tram->stack)
        stack_post_sentry(tram->stack, meter_sentry(tram));
    if (tram->stack && !stack_run(tram->stack, open_machine, tram))
        return tram;
    tram_free(tram);
    return NULL;
}

void tram_free(Tram *tram)
{
    if (!tram)
        return;
    if (tram->machine)
        machine_free(tram->machine);
    stack_free(tram->stack);
    collector_remove_roots(&tram->roots);
    collector_stop(tram->meter.heap_share);
    free(tram);
}

Machine *tram_machine(Tram *tram)
{
    return tram->machine;
}

void tram_set_reducer(Tram *tram, Reducer reducer)
{
    tram->reducer = reducer;
}

typedef struct {
    Tram *tram;
    const char *name;
    const char *text; /* NULL to read the file of that name */
    size_t length;
    bool good;
} Run;

static void run_commands(void *argument)
{
    Run *run = argument;
    Tram *tram = run->tram;
    machine_observe(tram->machine, search_reporter(tram));
    if (tram->host.events & (TRAM_EVENT_EQUATION_COST | TRAM_EVENT_OPERATOR_COST))
        machine_profile(tram->machine);
    bool good = run->text ? run_source(tram, run->name, run->text, run->length) : run_file(tram, run->name, (Place){0});
    meter_start(tram);
    run->good = good && flush_passage(tram);
}

/* The costs of a reduction that was cut short may be just what the user is after. */
static void recover(void *argument)
{
    Tram *tram = argument;
    machine_recover(tram->machine);
    /* A full heap refuses the next block without looking for garbage first. */
    if (tram->status == TRAM_OUT_OF_MEMORY)
        collector_collect();
    event_costs(tram);
}

static bool start(Run run)
{
    Tram *tram = run.tram;
    tram->quit = false;
    tram->reading.count = 0;
    tram->place = (Place){0};
    atomic_store(&tram->meter.cancelled, false);
    Fault fault = stack_run(tram->stack, run_commands, &run);
    meter_stop(tram);
    text_flush(&tram->transcript);
    tram->status = fault ? meter_report(tram, fault) : run.good ? TRAM_OK : TRAM_FAILED;
    if (fault) {
        stack_post_sentry(tram->stack, (Sentry){0});
        stack_run(tram->stack, recover, tram);
        stack_post_sentry(tram->stack, meter_sentry(tram));
    }
    return tram->status == TRAM_OK;
}

TramStatus tram_status(const Tram *tram)
{
    return tram->status;
}

bool tram_run_file(Tram *tram, const char *path)
{
    return start((Run){tram, .name = path});
}

bool tram_run_text(Tram *tram, const char *name, const char *text, size_t length)
{
    return start((Run){tram, name, text ? text : "", .length = length});
}
