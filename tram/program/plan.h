/* Plans: what is known of a program as a whole, and the routines that were compiled on that knowledge.
 *
 * A careful plan knows nothing, and follows each strategy to the letter. An
 * optimised one has surveyed all that a term can reach, and reorders or shares
 * work only where no pattern and no result could show it. */
#pragma once
#include "tram/program/program.h"

typedef struct Routine Routine;

typedef struct {
    bool reached;
    bool recurses;  /* a call may take any time */
    bool forks;     /* a call may lead to a fork */
    Strategy entry; /* the operator's own, and then the arguments that it is certain to reduce */
} Callee;

typedef enum { FORKS_NONE, FORKS_MARKED, FORKS_AUTOMATIC } Forks;

struct Plan {
    Program *program;
    Store *store;
    Routine **routines; /* by symbol */
    Map fragments;      /* to their routines */
    bool optimised;
    bool watched; /* it is careful, and tells of each step: see watch.h */

    /* The rest is for an optimised plan. */
    VECTOR(const Operator *) reached;
    Callee *callees; /* by symbol */
    bool *erring;    /* by kind: a term may have the error sort */
    bool *rising;    /* by kind: a rewrite may raise the sort */

    bool optimistic; /* it assumes that every test is decided; the machine starts again if one is not */
    bool freezing;   /* a reduced term may hold a suspension */
    bool extracting; /* and a pattern may take that out */
    bool comparing;  /* whole terms are compared */
    bool observant;  /* an answer may depend on when a suspension is reduced */
    bool changed;    /* the survey has learnt something */

    Forks forks;
    Routine **forking; /* by symbol, once forks have been surveyed: its twin if it has one, else its routine */
    uint64_t work;
    struct Partition *partition; /* its native code, */
    void **addresses;            /* and the addresses that this needs */
};

Plan *plan_careful(Program *program, Store *store);
Plan *plan_optimised(Program *program, Store *store, const Pattern *input, Forks forks);
/* Whether an optimised plan holds for another term. If not, it is spoilt. */
bool plan_covers(Plan *plan, const Pattern *input);

static inline const Operator *plan_operator(const Plan *plan, const Symbol *symbol)
{
    return program_operator(plan->program, plan->store, symbol);
}

/* The arguments that a caller reduces, in order. */
static inline Strategy plan_entry(const Plan *plan, const Symbol *symbol)
{
    if (plan->optimised && plan->callees[symbol->id].reached)
        return plan->callees[symbol->id].entry;
    return plan->watched ? (Strategy){0} : plan_operator(plan, symbol)->entry;
}

/* Whether that argument of `parent` always has the sort. */
bool plan_fits(const Plan *plan, const Symbol *parent, unsigned argument, SortId sort);
/* The one sort that every application of the symbol has, or SORT_UNIVERSAL. */
SortId plan_sort(const Plan *plan, const Symbol *symbol);
/* Whether a test always reduces to true or false. */
bool plan_decides(const Plan *plan, const Pattern *test);

/* Whether a suspension may be shared, or replaced by its value, with no one the wiser. */
static inline bool plan_hides_suspensions(const Plan *plan)
{
    return plan->optimised && !plan->observant && !plan->freezing;
}

/* In strictness.c: extends each callee's entry. */
void plan_find_strictness(Plan *plan);
