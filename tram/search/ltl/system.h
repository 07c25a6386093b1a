/* The system that is checked: its states, the successors of each, and the propositions that hold in each (a Kripke
 * structure). Successors and truth values are computed when they are first asked for, and once.
 *
 * Invariant: every state has a successor, since one to which no transition applies is its own. */
#pragma once
#include "tram/search/ltl/labelling.h"
#include "tram/search/space.h"
#include "tram/search/successors.h"

/* A part of an array. `first` is NUMBER_NONE until the part is known. */
typedef struct {
    uint32_t first, count;
} Extent;

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    Machine *machine;
    const SearchListener *listener;
    SearchTotals *totals;

    size_t number; /* among the searches of the reduction */
    Space *space;
    Successors successors;
    Numbers targets;
    VECTOR(Extent) extents; /* of `targets`, by state */
    Labelling labelling;
} System;

/* Makes a reduced term state 0. */
void system_start(System *system, const Symbol *satisfies, Term start);
/* The number of a state that is known to be reached, though not how. */
uint32_t system_enter(System *system, Term term);
/* Where the state's successors lie in `targets`. */
Extent system_successors(System *system, uint32_t state);
/* The first transition that leads from a state to that successor. NULL if the state has no transition. */
const Axiom *system_transition(System *system, uint32_t state, uint32_t successor);
/* The distance of the farthest state from the start, by the transitions that are known. */
size_t system_depth(const System *system);
