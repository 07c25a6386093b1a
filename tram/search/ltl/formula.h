/* Formulas of linear temporal logic, in negation normal form: `~` stands only before a proposition.
 *
 * `<> F` is `True U F`, and `[] F` is `False R F`. Each formula is simplified as it is made.
 *
 * Invariant: equal formulas have the same number, and a formula's parts have lower numbers than it has. */
#pragma once
#include "tram/program/vocabulary.h"
#include "tram/search/ltl/numbering.h"
#include "tram/theory/store.h"

typedef enum {
    FORMULA_TRUE, /* these two are also the numbers of those formulas */
    FORMULA_FALSE,
    FORMULA_HOLDS, /* `left` is the number of a proposition */
    FORMULA_FAILS,
    FORMULA_NEXT, /* of `right` */
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_UNTIL,
    FORMULA_RELEASE
} FormulaKind;

typedef struct {
    FormulaKind kind;
    uint32_t left, right;
    bool eventual;  /* it means the same with `<>` before it */
    bool universal; /* and with `[]` */
    bool temporal;  /* it looks beyond the first state */
} Formula;

/* Strong fairness, or a Streett pair: a run on which `enabled` holds again and again has `taken` again and again.
 * The first is `~ disabled`. Neither is temporal. */
typedef struct {
    uint32_t disabled, taken;
} Fairness;

typedef struct {
    VECTOR(Formula) all;
    Numbering numbers;
    uint32_t root;
    VECTOR(Fairness) fairness; /* what was read is the conjunction of these and the root */
    const Term *propositions;  /* in root slots */
    size_t proposition_count;
} Formulas;

/* Reads the negation of a reduced term. Any part that has no connective on top is a proposition. It pushes a root slot
 * for each of those, which the caller pops. */
Formulas formulas_of_negation(Store *store, const Vocabulary *vocabulary, Term term);
