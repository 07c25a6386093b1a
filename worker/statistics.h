/* What one rank did during a job: totals, and on request a timeline. */
#pragma once
#include "master/message.h"

#include <stddef.h>

typedef enum { STATE_BUSY, STATE_WAITING, STATE_IDLE, STATE_COUNT } State;

typedef enum { INTERVAL_WAIT, INTERVAL_TASK, INTERVAL_SPAN } IntervalKind;

typedef struct {
    IntervalKind kind;
    union {
        State state;     /* of a wait; the rank is busy between waits */
        RankId donor;    /* of a task */
        uint32_t number; /* of a span, from 1 */
    };
    double start, end; /* in seconds since the job began */
    uint64_t rewrites; /* of a task */
} Interval;

typedef struct {
    uint64_t rewrites, spans, tasks, bytes_sent;
    uint64_t collections; /* of the whole heap */
    double seconds[STATE_COUNT];

    double origin; /* on this rank's clock */
    bool timed;
    Interval *intervals; /* in the order of their ends, from malloc */
    size_t count, capacity;
} Statistics;

/* With `timed` it keeps intervals, which the caller frees. */
void statistics_begin(Statistics *statistics, bool timed);
void statistics_end(Statistics *statistics);

/* Each is for something that began at `since` on the clock, and ends now. */
void statistics_add_wait(Statistics *statistics, double since, State state);
void statistics_add_task(Statistics *statistics, double since, RankId donor, uint64_t rewrites);
void statistics_add_span(Statistics *statistics, double since, uint32_t number);
