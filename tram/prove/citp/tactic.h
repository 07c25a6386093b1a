/* Tactics: the steps of a CITP proof. Each changes a subgoal in place, or gives it children.
 *
 * A function that returns false or NULL has reported why. */
#pragma once
#include "tram/prove/citp/tree.h"
#include "tram/prove/terms.h"
#include "tram/syntax/citp_draft.h"

typedef struct Tactic Tactic;
typedef bool TacticRunner(Proof *proof, Subgoal *subgoal, const Tactic *tactic);

/* The terms of a tactic are read where it is defined, and serve every subgoal below. */
struct Tactic {
    const char *name;
    TacticRunner *run;
    bool as_written; /* it leaves a sentence that it cannot discharge unreduced */
    bool defined;    /* by `:def` */
    const CitpDraft *draft;
    Axioms axioms;  /* the cases of a split, or a lemma */
    Patterns terms; /* the term to split on, or the constructors of a scheme */
    Trust trust;    /* without a text if it needs none */
};

typedef VECTOR(const Tactic *) Tactics;

/* What `:def` has named. */
typedef struct Definition {
    Name name;
    Tactics tactics;
    const struct Definition *earlier;
} Definition;

/* The definition or the built-in tactic of that name, in any case. NULL, without a report, if there is none. */
const Definition *subgoal_definition(const Subgoal *subgoal, const char *name);
/* Makes tactics of a list of names, or of a split, a scheme, an `:init` or an `:imp`. */
bool tactics_of_draft(const Proof *proof, const Subgoal *subgoal, const CitpDraft *draft, bool defined,
                      Tactics *tactics);
/* Applies the first, and the rest to each open subgoal that this leaves. */
bool apply_tactics(Proof *proof, Subgoal *subgoal, const Tactic *const *tactics, size_t count);

/* The rest is for the files of tactics. */

const Pattern *subgoal_parse_term(const Subgoal *subgoal, const Phrase *phrase, const Sort *wanted);
bool subgoal_parse_axioms(const Subgoal *subgoal, Clauses clauses, Axioms *axioms);
/* Gives each variable a constant `NAME@Sort` in the subgoal. */
Substitution subgoal_fix_variables(Subgoal *subgoal, Patterns variables);
/* Whether the goal has BOOL's connectives, which the tactic needs. */
bool needs_connectives(Goal goal, Place place, const Tactic *tactic);

/* basic.c */
TacticRunner tactic_reduce, tactic_normalize, tactic_contradiction, tactic_constants, tactic_implication,
    tactic_fold_condition;
/* analysis.c */
TacticRunner tactic_case_analysis;
