/* How a routine of transitions hands over each successor that it finds, and then goes on to the next.
 *
 * Such a routine takes a reduced term and a Yield, and returns true as soon as one of these calls does. */
#pragma once
#include "tram/machine/state.h"

typedef struct Yield Yield;

/* What transitions have computed before: see matching/recall.h. A zeroed one is empty. */
typedef struct {
    struct Recollection *entries;
    size_t capacity, misses;
    uint64_t rewrites_at_miss;
} Recall;

struct Yield {
    /* The transition makes this of the term. It is reduced, and in a root slot. */
    bool (*take)(Yield *yield, const Rule *transition, const Term *successor);
    /* The transition was not compiled, and is left to the caller. */
    bool (*try_transition)(Yield *yield, const Rule *transition);
    /* A copy of the reduced node that never moves or changes, or TERM_NONE. */
    Term (*share)(Yield *yield, Term term);
    Recall *recall;
    /* Whether the transition with this index is to be tried. It is NULL if all are, and only `rewrite` sets it. */
    bool (*admits)(Yield *yield, size_t index);
};

/* A Yield goes in a register as a small integer, which the collector leaves alone. */
static inline bool machine_yield(Machine *machine, const Routine *routine, Term term, Yield *yield)
{
    return machine_call(machine, routine, (Term[]){term, term_of_small((int64_t)yield)}) == TERM_TRUE;
}

static inline Yield *yield_in(Term operand)
{
    return (Yield *)term_small(operand);
}
