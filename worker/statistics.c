#include "worker/statistics.h"

#include "tram/support/clock.h"
#include "tram/support/collector.h"
#include "worker/packet.h"

/* Two waits with no more than a message's handling between them are shown as one. */
#define GAP_SECONDS 2e-6

void statistics_begin(Statistics *statistics, bool timed)
{
    *statistics = (Statistics){.origin = clock_seconds(), .timed = timed};
}

void statistics_end(Statistics *statistics)
{
    double *seconds = statistics->seconds;
    seconds[STATE_BUSY] = clock_seconds() - statistics->origin - seconds[STATE_WAITING] - seconds[STATE_IDLE];
    statistics->collections = collector_collections();
}

static void add(Statistics *statistics, double since, Interval interval)
{
    if (!statistics->timed)
        return;
    interval.start = since - statistics->origin;
    interval.end = clock_seconds() - statistics->origin;
    if (statistics->count && interval.kind == INTERVAL_WAIT) {
        Interval *last = &statistics->intervals[statistics->count - 1];
        if (last->kind == INTERVAL_WAIT && last->state == interval.state && interval.start - last->end < GAP_SECONDS) {
            last->end = interval.end;
            return;
        }
    }
    if (statistics->count == statistics->capacity) {
        statistics->capacity = 2 * statistics->capacity + 64;
        statistics->intervals = resize(statistics->intervals, statistics->capacity, sizeof interval);
    }
    statistics->intervals[statistics->count++] = interval;
}

void statistics_add_wait(Statistics *statistics, double since, State state)
{
    statistics->seconds[state] += clock_seconds() - since;
    add(statistics, since, (Interval){INTERVAL_WAIT, .state = state});
}

void statistics_add_task(Statistics *statistics, double since, RankId donor, uint64_t rewrites)
{
    statistics->tasks++;
    add(statistics, since, (Interval){INTERVAL_TASK, .donor = donor, .rewrites = rewrites});
}

void statistics_add_span(Statistics *statistics, double since, uint32_t number)
{
    statistics->spans++;
    add(statistics, since, (Interval){INTERVAL_SPAN, .number = number});
}
