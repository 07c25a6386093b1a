/* Searches: a breadth-first walk over the states that the transitions reach from a term.
 *
 * The space is its own queue: the states are numbered as they are met, and expanded in that order. With
 * `trans a => b`, `trans a => c` and `trans b => d`, the states are a, b, c and d, at depths 0, 1, 1 and 2. */
#pragma once
#include "tram/search/query.h"
#include "tram/search/space.h"

/* Where a walk stands. */
typedef struct {
    size_t current;          /* the state that is being expanded */
    size_t known;            /* the states that it has met. After a fault the space may have more */
    size_t depth, level_end; /* of the current state, and the first state that is deeper */
    size_t found, transitions;
    size_t reports;    /* the machine's */
    bool has_returned; /* to the first state */
    bool is_bounded;   /* a state at the depth limit has a successor */
} Standpoint;

/* All of a search that outlasts a fault. It holds nothing of a plan's, and no term that may move. */
typedef struct {
    Space *space;
    const struct Trail *trail; /* in place of its states, once it has spread. It cannot go on after a fault then */
    bool may_spread;
    struct CheckpointFolder *checkpoints; /* NULL if it is to save none */
    Standpoint now;
    Standpoint foothold; /* as it was before the current state was begun */
} Progress;

/* Goes on from the foothold or, if that is zeroed, from a term that is yet to be reduced. Returns the number of
 * solutions. Those since the foothold are found again. */
size_t search_run(Machine *machine, const Query *query, Term start, Progress *progress, const SearchListener *listener);
SearchTotals progress_totals(const Progress *progress);
/* No steps if there is no such state. */
Path progress_path(const Progress *progress, Machine *machine, size_t state);
