/* How the ranks find work. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    POLICY_HEARTBEAT, /* a worker turns to the master at a heartbeat, with an offer that stands until it is granted */
    POLICY_PAPER      /* at every fork, with a question whose answer it waits for; there are no submasters */
} Policy;

/* Zeroed, it has the defaults. */
typedef struct {
    Policy policy;
    bool only_marked_forks;
    uint64_t masters; /* 1 for no submasters; 0 to go by the number of ranks */
} Scheduling;
