/* Searches: a breadth-first walk over the states that the transitions reach from a term.
 *
 * The space is its own queue: the states are numbered as they are met, and expanded in that order. With
 * `trans a => b`, `trans a => c` and `trans b => d`, the states are a, b, c and d, at depths 0, 1, 1 and 2. */
#pragma once
#include "tram/program/slots.h"
#include "tram/search/space.h"

/* Which states may be solutions. */
typedef enum {
    REACH_ANY,   /* `=>*` */
    REACH_LATER, /* `=>+`: all but the first */
    REACH_FINAL  /* `=>!`: those with no successor */
} Reach;

/* Every pattern but the target may be NULL. */
typedef struct {
    Reach reach;
    size_t wanted, depth_limit; /* SIZE_MAX for no bound */
    const Pattern *target, *such_that, *remark;
    const Pattern *premise; /* conditions are then assumed; if this is a variable, it stands for the latest */
    Slots slots;            /* of those four; the target's come first */
    size_t target_slot_count;
    const Pattern *state_equality; /* says whether the states in its slots 0 and 1 are one */
} Query;

/* Fills the space, which is empty, from a term that is yet to be reduced. Returns the number of solutions. */
size_t search_run(Machine *machine, const Query *query, Term start, Space *space, const SearchListener *listener);
