/* What one rank did during a job. */
#pragma once
#include <stdint.h>

typedef enum { STATE_BUSY, STATE_WAITING, STATE_IDLE, STATE_COUNT } State;

typedef struct {
    uint64_t rewrites, spans, tasks, bytes_sent;
    uint64_t collections; /* of the whole heap */
    double seconds[STATE_COUNT];
} Statistics;
