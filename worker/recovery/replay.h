/* A replay: tells what is new in the output of a section that may be run again, by another rank or another world.
 *
 * Times and counts of rewrites differ from run to run, so the text is counted in lines, and not in bytes. A second run
 * may warn of other things, so diagnostics are compared. Zeroed, a Replay has seen nothing. */
#pragma once
#include "tram/tram.h"

#include <limits.h>

typedef struct {
    size_t lines, bytes;                        /* whole lines, and what follows them */
    size_t events[sizeof(unsigned) * CHAR_BIT]; /* by the bit of their kind */
} Extent;

/* All is counted from the latest milestone. */
typedef struct {
    Extent shown, met;     /* by any run; by this run */
    uint64_t *diagnostics; /* the hashes of those shown; the first `unmet` have yet to come again */
    size_t diagnostic_count, unmet;
} Replay;

/* The section is run again. */
void replay_rewind(Replay *replay);
/* It has reached a milestone, or is over. */
void replay_clear(Replay *replay);

/* How many of the first bytes have been shown before. */
size_t replay_text(Replay *replay, const char *text, size_t length);
/* Both say whether it is new. */
bool replay_event(Replay *replay, TramEventKind kind);
bool replay_diagnostic(Replay *replay, const char *encoding, size_t length);
