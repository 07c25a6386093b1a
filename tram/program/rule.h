/* Rules: axioms made ready to apply, in one signature, with a slot for each variable. */
#pragma once
#include "tram/theory/match.h"

/* What careful plans have compiled for one thing, each under other assumptions. */
typedef VECTOR(struct Routine *) Variants;

/* A condition or a right side that is compiled apart, and only if it is reached. */
typedef struct {
    const Pattern *term;
    unsigned slot_count;
    Variants variants;
    const struct Routine *latest; /* the one that serves the plan of this number */
    uint64_t plan;
} Fragment;

/* One part of a condition: `pattern := term`, or a term that must reduce to true. */
typedef struct {
    const Pattern *pattern, *term;
    const CompiledPattern *compiled; /* the pattern */
    const Fragment *fragment;        /* the term */
    bool reaches;                    /* the pattern is matched with each state that the term can reach */
} Conjunct;

typedef struct {
    const Axiom *axiom;
    const Pattern *left, *right, *condition;
    VECTOR(Conjunct) conjuncts;
    const CompiledPattern *compiled_left;
    const Fragment *right_fragment;
    unsigned slot_count;
    bool general;  /* it needs the general matcher: a discrimination net will not do */
    bool standard; /* a standard module states it */
    bool hidden;   /* it rewrites a term of a hidden sort, in a program with behavioural axioms */
    /* It is to be left out: its left side is only a variable once identities are dropped, or it is behavioural and
     * mentions an operator that may tell equivalent states apart. */
    bool idle;
} Rule;

typedef VECTOR(const Rule *) Rules;

/* A match comes back in one node, where two more arguments hold what an extension leaves. */
enum { RULE_SLOT_LIMIT = ARITY_LIMIT - 2 };

/* Whether a rule can be made of the axiom: the variable that nothing binds, or NULL if there is none. */
const Variable *axiom_unbound_variable(const Axiom *axiom);
/* `behavioural` says whether the program has behavioural axioms. */
const Rule *rule_of(Store *store, const Axiom *axiom, bool standard, bool behavioural);

/* One with no sides, for a condition whose variables have their slots. That may be NULL. */
const Rule *rule_of_condition(Store *store, const Pattern *condition, size_t slot_count);

/* A net takes the arguments of such an operator in both orders. */
static inline bool symbol_only_commutes(const Symbol *symbol)
{
    return (symbol->theory & ~(unsigned)THEORY_IDEM) == THEORY_COMM;
}

/* The equations of such an operator are matched with its canonical form, not with its arguments. */
static inline bool symbol_combines(const Symbol *symbol)
{
    return symbol_has_theory(symbol) && !symbol_only_commutes(symbol);
}
