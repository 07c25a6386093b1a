/* The meter: holds a command to its budget, and hears a request to stop.
 *
 * It is the limit check of the engine's stack, so it runs every few thousand steps of any kind of work. */
#pragma once
#include "tram/command/engine.h"
#include "tram/command/state.h"

#include <stdatomic.h>

typedef struct Meter {
    atomic_bool cancelled;
    bool running;
    double deadline;
    uint64_t rewrites_before;
    uint64_t rewrite_switch; /* the limit that the text itself has set, or 0 */
    size_t heap_share;
    const char *remark; /* for the report of the limit that has just been passed, or NULL */
} Meter;

LimitCheck meter_limit_check(Tram *tram);
void meter_stop(Tram *tram);
/* Raises a fault if the command has made too many rewrites. */
void meter_check_rewrites(Tram *tram);
/* Says which limit the command under way has passed. */
TramStatus meter_report(Tram *tram, Fault fault);
