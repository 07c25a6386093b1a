#include "tram/coordinate/linda/run.h"

/* A step of the machine takes a few nanoseconds in native code, and a message a few microseconds. */
Tuning linda_tuning(bool is_spread)
{
    /* A paused step cannot leave its rank, so where there are others to go to, steps are paused less readily. */
    return (Tuning){.turn = 1 << 10,
                    .slice = is_spread ? 1 << 23 : 1 << 20,
                    .patience = 1 << 13,
                    .lightness = 16,
                    .streak = 8,
                    .sweep = 1 << 14,
                    .admission = 0.02};
}
