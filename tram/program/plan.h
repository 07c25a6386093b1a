/* Plans: what is known of a program as a whole, and the routines that were compiled on that knowledge.
 *
 * A careful plan knows nothing, and follows each strategy to the letter. An optimised one has surveyed all that a term
 * can reach (survey.c), and may take short cuts. Each is sound under a condition on the facts below:
 *
 *     leave out a sort test, or fix a sort   no term of the kind is ill-sorted       plan_fits, plan_sort
 *     leave out the last test of a switch    only constructors stay                  constructors.c
 *     pass a lazy argument reduced           laziness does not show                  strictness.c
 *     reduce equal subterms once             they cannot differ when they are met    plan_shares_values
 *     share suspensions, do arithmetic       laziness does not show, and             plan_hides_suspensions
 *       early, apply equations early           no result keeps a suspension
 *     remember an observer's results         always, as with `memo`                  repetition.c
 *
 * Invariant: every plan gives the careful plan's answer, with the same sorts and the same parts left unreduced. */
#pragma once
#include "tram/program/program.h"

typedef struct Routine Routine;

/* What the survey found of one operator. */
typedef struct {
    bool reached;
    bool memo;              /* it has not the attribute, but its results are remembered: see repetition.h */
    bool recurses;          /* a call may take any time */
    bool forks;             /* a call may lead to a fork */
    bool holds_transitions; /* one may apply to a term with this on top, or to a part of it */
    bool holds_transitions_below;
    Routine *transitions; /* once they have been compiled */
    Strategy eager_steps; /* the operator's own, and then the arguments that it is certain to reduce */
} OperatorFacts;

/* And of one kind. The examples have the sorts A < B. */
typedef struct {
    /* A term may have the error sort. If none can, an argument always has the sort that is declared for it.
     *     op f : A -> C    op b : -> B
     *     eq f(X:A) = c .
     *     red f(b) .                       the sort of X must be tested */
    bool ill_sorted;

    /* Reducing a term may give it a greater sort. If nothing can, a term keeps the sort that it was read with.
     *     op a : -> A    op b : -> B    op f : A -> C
     *     eq a = b .
     *     red f(a) .                       it is read as well-sorted, but becomes f(b) */
    bool raises_sort;

    bool holds_transitions; /* as for an operator */

    bool free;                                         /* the plan speculates that only its constructors stay */
    unsigned node_constructors, constant_constructors; /* that have been reached */
} KindFacts;

/* And of lazy arguments. In the examples `box` has `strat: (0)`, `pair` reduces both arguments, and `eq a = b`. */
typedef struct {
    /* A reduced term may hold a suspension, so it matters whether two places share one.
     *     eq f(X) = pair(box(X), X) .
     *     red f(a) .                       gives pair(box(b), b)
     *     red pair(box(a), a) .            gives pair(box(a), b) */
    bool keeps_suspensions;

    /* A pattern may take a suspension out of a reduced term, so it matters whether two equal terms are one.
     *     eq peek(box(X)) = X .
     *     eq f = pair(box(a), peek(box(a))) .
     *     red f .                          gives pair(box(a), b); with one box it would give pair(box(b), b) */
    bool extracts_suspensions;

    /* Whole terms are compared, by `==`, a repeated variable, a theory or `memo`. That sees into suspensions.
     *     eq f(X) = pair(box(X) == box(a), X) .
     *     red f(a) .                       gives pair(true, b)
     *     red f(b) .                       gives pair(false, b) */
    bool compares_terms;

    /* An answer may depend on when a suspension is reduced: it may be compared, matched, or asked for its sort.
     *     op box : A -> C    op box : B -> D    op b : -> A    op a : -> B
     *     eq f(X) = pair(box(X), X) .
     *     red f(a) .                       the box has the sort D, which it took before X was reduced */
    bool shows;
} LazinessFacts;

typedef enum { FORKS_NONE, FORKS_MARKED, FORKS_AUTOMATIC } Forks;

struct Plan {
    Program *program;
    Store *store;
    Routine **routines; /* by symbol */
    uint64_t number;    /* of a careful one, from 1, among those that share rules. It keeps no passage alive. */
    Map transitions;    /* Rule to its CompiledRule, for those that the general matcher has tried */
    bool optimised;
    bool profiled; /* its routines mark where time goes: see machine/profile.h */
    bool watched;  /* it is careful, and tells of each step: see machine/watch.h */

    /* The rest is for an optimised plan. */
    Speculations speculations; /* those that it makes */
    VECTOR(const Operator *) reached;
    OperatorFacts *operators; /* by symbol */
    KindFacts *kinds;         /* by kind */
    LazinessFacts laziness;
    bool searches;   /* it reaches a search predicate */
    bool has_strays; /* a reduced argument may be a variable, or other than a constructor of its kind */
    bool changed;    /* the survey has learnt something */

    Forks forks;
    Routine **forking; /* by symbol, once forks have been surveyed: its forking routine, or else its plain one */
    uint64_t work;
    Routine *filter;             /* the latest that a search has compiled, until native code has taken it up */
    struct Partition *partition; /* its native code, */
    void **addresses;            /* and the addresses that this needs */
};

Plan *plan_careful(Program *program, Store *store);
Plan *plan_optimised(Program *program, Store *store, const Pattern *input, Forks forks);
/* Whether an optimised plan holds for another term. If not, it is spoilt. */
bool plan_covers(Plan *plan, const Pattern *input);

static inline const Operator *plan_operator(const Plan *plan, const Symbol *symbol)
{
    const Operator *known = plan->program->operators[symbol->id];
    return known ? known : program_operator(plan->program, plan->store, symbol);
}

/* A passage reaches few of an operator's rules, and may change what any of them calls. So its careful plan looks
 * rules up, and compiles each condition and right side as a fragment when it is reached. */
static inline bool plan_takes_fragments(const Plan *plan)
{
    return plan->program->base && !plan->optimised && !plan->profiled && !plan->watched;
}

static inline bool plan_remembers(const Plan *plan, const Symbol *symbol)
{
    return symbol->memo || (plan->optimised && plan->operators[symbol->id].memo);
}

/* The arguments that a caller reduces, in order. */
static inline Strategy plan_eager_steps(const Plan *plan, const Symbol *symbol)
{
    if (plan->optimised && plan->operators[symbol->id].reached)
        return plan->operators[symbol->id].eager_steps;
    return plan->watched ? (Strategy){0} : plan_operator(plan, symbol)->eager_steps;
}

/* Whether that argument of `parent` always has the sort. */
bool plan_fits(const Plan *plan, const Symbol *parent, unsigned argument, SortId sort);
/* Whether every term of its kind has the sort. */
bool plan_takes_all(const Plan *plan, SortId sort);
/* The one sort that every application of the symbol has, or SORT_UNIVERSAL. */
SortId plan_sort(const Plan *plan, const Symbol *symbol);
/* Whether a test always reduces to true or false. */
bool plan_decides(const Plan *plan, const Pattern *test);
/* Whether the plan speculates that the rule never applies. */
bool plan_rules_out(const Plan *plan, const Rule *rule);

/* Whether it speculates that some equation applies to every application of the symbol. */
bool plan_expects_rewrite(const Plan *plan, const Symbol *symbol);
/* Whether every reduced term of the kind has on top a symbol that the plan constructs. */
bool plan_knows_constructors(const Plan *plan, SortId kind);
bool plan_constructs(const Plan *plan, const Symbol *symbol);

static inline bool plan_keeps_suspensions(const Plan *plan)
{
    return !plan->optimised || plan->laziness.keeps_suspensions;
}

/* Whether a suspension may be shared, or replaced by its value, with no one the wiser. */
static inline bool plan_hides_suspensions(const Plan *plan)
{
    return !plan_keeps_suspensions(plan) && !plan->laziness.shows;
}

/* Whether a term's value may stand for a later copy of the term. One that may reach a suspension may differ by then. */
static inline bool plan_shares_values(const Plan *plan, bool reaches_suspension)
{
    return plan->optimised && !plan->laziness.extracts_suspensions && !(plan->laziness.shows && reaches_suspension);
}
