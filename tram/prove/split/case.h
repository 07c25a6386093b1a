/* Cases: what one branch of a proof has assumed, as equations that terminate and that all apply.
 *
 * Invariant: the facts and the premises together say just what was assumed, and no fact rewrites a part of another.
 * A case is a value, so both halves of a split may be made of it. */
#pragma once
#include "tram/prove/split/workspace.h"

/* That an atom is true or false, and the equation that says so. */
typedef struct {
    const Pattern *atom; /* NULL if the equation was not assumed, but follows from a default */
    bool truth;
    const Pattern *left, *right;
    const Axiom *equation;
} Fact;

typedef VECTOR(const Fact *) Facts;

/* A formula that holds in the case, but that no equation can state. */
typedef struct {
    const Pattern *formula;
    const struct Lemma *lemma; /* of which it is an instance; NULL if it was a fact until a later one changed it */
} Premise;

typedef VECTOR(Premise) Premises;

typedef struct {
    Goal goal; /* it assumes the facts */
    Facts facts;
    Premises premises;
    Patterns split; /* the atoms that were assumed, as they were then */
} Case;

/* The atom must be a normal form in `parent`. */
Case case_assume(Workspace *space, Case parent, const Pattern *atom, bool truth);
Case case_with_premise(Case parent, Premise premise);
/* With an equation that follows from the module's own. */
Case case_derive(Workspace *space, Case parent, const Pattern *left, const Pattern *right);
/* A fact may also settle the condition of an equation that rewrites an earlier fact, which `case_assume` cannot see.
 * This reduces each fact under all the others, and returns whether that changed the case. */
bool case_review(Workspace *space, Case *reviewed);
/* Leaves out the premises that have become true. Returns false if one has become false. */
bool case_drop_premises(Workspace *space, Case *changed);
bool case_has_split(const Case *given, const Pattern *atom);

/* The atom, or its negation. */
const Pattern *fact_formula(Workspace *space, const Fact *fact);
/* `premise implies ... implies claim`. */
const Pattern *under_premises(Workspace *space, Premises premises, const Pattern *claim);
