/* State spaces: the states that a search has met, numbered from 0 in that order, and how it reached each.
 *
 * Invariant: a stored state never changes, since no one else is given a suspension that it holds. */
#pragma once
#include "tram/program/table.h"
#include "tram/search/report.h"

typedef struct {
    const Cell *cell; /* its key is the term */
    size_t parent, depth;
    const Axiom *transition; /* from the parent; NULL for state 0 */
} State;

typedef struct {
    Store *store;
    const Signature *signature;
    VECTOR(State) states;
    TermTable numbers;
    bool holds_suspensions;
} Space;

/* Where a reduced term belongs. */
typedef struct {
    size_t state; /* the count of states, if it is none of them */
    uint64_t hash;
    bool settled;
} Lookup;

Lookup space_look_up(Space *space, Term term);
/* Makes the term, which that lookup did not find, the next state. */
void space_add(Space *space, Term term, Lookup lookup, size_t parent, const Axiom *transition);
Term space_term(const Space *space, size_t state);
/* No steps if there is no such state. */
Path space_path(const Space *space, size_t state);
