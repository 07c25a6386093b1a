/* Openings: the reductions of other ranks that have forks and are not over, and the one that this rank makes for.
 *
 * Invariant: each is its OPEN message, and is here once at most. A zeroed Openings is empty. */
#pragma once
#include "worker/parcel.h"

#include <stdbool.h>

typedef struct {
    ParcelQueue others;
    Parcel *target; /* or NULL */
} Openings;

/* Takes the parcel. */
void openings_add(Openings *openings, Parcel *opening);
void openings_remove(Openings *openings, Position position);
/* Chooses a target if there is none. False if there is nothing to choose. Different `turn`s spread the choices. */
bool openings_choose(Openings *openings, unsigned turn);
void openings_clear(Openings *openings);
