/* The edge between the host and the engine: a call runs on the engine's own stack, and a fault becomes a diagnostic. */
#pragma once
#include "tram/command/state.h"
#include "tram/support/collector.h"

typedef enum { ACTIVITY_NONE, ACTIVITY_CALL, ACTIVITY_HOST_FUNCTION } Activity;

typedef struct Runtime {
    Stack *stack;
    TramStatus status; /* of the latest call */
    Activity activity;
    Fault deferred; /* raised while a function of the host's was running, and again when that returns */
} Runtime;

/* Runs `body` as one call of the host's: on the engine's stack, with a fault reported and its status set. */
bool engine_call(Tram *tram, bool (*body)(Tram *tram, void *argument), void *argument);
/* Whether a call may load or rewrite, which one from a function of the host's may not. */
bool engine_is_free(Tram *tram);
