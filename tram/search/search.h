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

/* Where a walk stands. */
typedef struct {
    size_t current;          /* the state that is being expanded */
    size_t known;            /* the states that it has met. After a fault the space may have more */
    size_t depth, level_end; /* of the current state, and the first state that is deeper */
    size_t found, transitions;
    size_t reports;  /* the machine's */
    bool is_bounded; /* a state at the depth limit has a successor */
} Standpoint;

/* All of a search that outlasts a fault. It holds nothing of a plan's, and no term that may move. */
typedef struct {
    Space *space;
    Standpoint now;
    Standpoint checkpoint; /* as it was before the current state was begun */
} Progress;

/* Goes on from the checkpoint or, if that is zeroed, from a term that is yet to be reduced. Returns the number of
 * solutions. Those since the checkpoint are found again. */
size_t search_run(Machine *machine, const Query *query, Term start, Progress *progress, const SearchListener *listener);
SearchTotals progress_totals(const Progress *progress);
