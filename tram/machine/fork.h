/* Forks, as the rest of the machine sees them.
 *
 * Even the cheapest record of a fork costs more than a call in native code. So
 * an operator that may lead to one gets a second routine, its forking routine,
 * which is only ever interpreted and runs only at the top of the call tree.
 * Below that, a rank runs the very code of a lone process.
 *
 * A fork that stays is reduced at its join, by the code that follows. For one that has left, forks_join asks the
 * scheduler for the result. docs/parallel.md follows a fork to another rank and back.
 *
 * Invariant: forks are joined in the reverse of the order in which they were
 * made, and the machine's routines are the forking ones whenever that happens. */
#pragma once
#include "tram/machine/code.h"
#include "tram/machine/scheduler.h"
#include "tram/program/plan.h"

/* A place in a routine that forks. */
typedef struct {
    const Pattern *template;
    uint32_t count; /* of its operands */
    Backoff backoff;
} Site;

typedef struct {
    Site *site;
    const Term *operands; /* root slots */
    uint64_t born, shown; /* in steps; the scheduler does not see it before the second */
    bool left;
    uint32_t id; /* the scheduler's number for it, if it has left */
} Fork;

/* The forks of one task that are not yet joined, and those of the tasks that it runs on top of. Oldest first. */
typedef struct {
    VECTOR(Fork) forks;
    size_t first;      /* all before this one have left */
    int64_t allowance; /* calls that may yet go to a forking routine */
} Deque;

/* Makes the machine's routines the forking ones if the term may lead to a fork, and says whether it did. */
bool forks_begin(Machine *machine, const Pattern *input);
/* What machine->routines lacks, while that is the forking table. */
const Routine *forks_compile(Machine *machine, const Symbol *symbol);

/* For a driver that runs the plain routines: a call that may fork, if the plan does. The arguments lie just above the
 * roots. With `is_wide` it is known to have several parts, and so need not earn its allowance first. */
Term forks_call(Machine *machine, const Symbol *symbol, bool is_wide);

/* For the interpreter. */

/* Whether a forking routine may go on. If not, forks_hand_over finishes the call. */
static inline bool forks_allow(Deque *deque)
{
    return deque->allowance-- > 0;
}

/* Makes the call again, with the plain routines. The arguments lie just above the roots. */
Term forks_hand_over(Machine *machine, const Symbol *symbol);
void forks_push(Machine *machine, Site *site, const Term *operands);
/* The result of the latest fork if it has left, else TERM_NONE. */
Term forks_join(Machine *machine);
/* A call from a forking routine. The instruction's data is the Symbol. */
Service service_call;

/* In compile.c. */
Routine *plan_compile_forking(Plan *plan, const Symbol *symbol);
Routine *plan_compile_forking_term(Plan *plan, const Pattern *pattern);
