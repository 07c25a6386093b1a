/* The failure detector: finds the ranks that have died or stopped, by their silence.
 *
 * It counts beats and not seconds. Whatever holds up the rank that counts, such as the suspension of the whole job,
 * holds up the count too, and so loses nobody. Like the master it is a pure state machine.
 *
 * Invariant: a rank is found silent at most once, and is not watched afterwards. */
#pragma once
#include "master/message.h"

/* One rank's watch on another. Zeroed, it watches nobody. */
typedef struct {
    unsigned patience; /* in beats; 0 if there is no watch */
    unsigned missed;
} Detector;

static inline void detector_hear(Detector *detector)
{
    detector->missed = 0;
}

/* The rank can never be heard again, so the next beat need not wait for more. */
static inline void detector_despair(Detector *detector)
{
    detector->missed = detector->patience;
}

/* Call it at each beat, once all that has arrived is heard. Returns whether the rank is now found silent. */
static inline bool detector_beat(Detector *detector)
{
    if (!detector->patience || ++detector->missed <= detector->patience)
        return false;
    detector->patience = 0;
    return true;
}
