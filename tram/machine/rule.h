/* Rules: axioms made ready to apply, in one signature, with a slot for each variable. */
#pragma once
#include "tram/theory/match.h"

/* One part of a condition: `pattern := term`, or a term that must reduce to true. */
typedef struct {
    const Pattern *pattern, *term;
    const Shape *shape;
} Conjunct;

typedef struct {
    const Axiom *axiom;
    const Pattern *left, *right, *condition;
    VECTOR(Conjunct) conjuncts;
    const Shape *shape;
    unsigned slot_count;
    bool general;  /* it needs the general matcher: a discrimination net will not do */
    bool standard; /* a standard module states it */
    bool observed; /* it applies only under an observation */
} Rule;

typedef VECTOR(const Rule *) Rules;

/* Two more slots hold what an extension leaves. */
enum { RULE_SLOT_LIMIT = SLOT_NONE - 2 };

/* `observed` says whether a behavioural axiom must wait for an observation. */
const Rule *rule_of(Store *store, const Axiom *axiom, bool standard, bool observed);
/* What an axiom on an operator with an identity says of a lone element, or NULL. */
const Axiom *axiom_for_lone_element(const Signature *signature, const Axiom *axiom);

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
