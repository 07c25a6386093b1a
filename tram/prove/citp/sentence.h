/* What all tactics do with sentences: reduce them, discharge them, and assume them. */
#pragma once
#include "tram/prove/citp/tree.h"

/* Notes in `trusting` what the term's reduction takes on trust. The term may be NULL. */
void note_doubt(const Proof *proof, Goal goal, const Pattern *term, Mode mode, Subgoal *trusting);
/* The normal form in `goal`, on which `user` will rest. */
const Pattern *reduce_for(const Proof *proof, Goal goal, const Pattern *term, Subgoal *user);
/* Puts the subgoal's sentences in normal form. Returns whether any has changed. */
bool reduce_sentences(const Proof *proof, Subgoal *subgoal);
/* Discharges it if its assumptions equate true and false, and says whether it did. */
bool discharge_if_absurd(const Proof *proof, Subgoal *subgoal);

/* The sentences that could not be discharged. */
typedef struct {
    Axioms written, reduced;
} Remainder;

/* Discharges the subgoal if nothing remains. Otherwise it keeps all its sentences. */
Remainder try_to_discharge(const Proof *proof, Subgoal *subgoal);
/* Makes the remainder its sentences. */
void keep_remainder(const Proof *proof, Subgoal *subgoal, Remainder remainder, bool as_written);
/* Both of those, as the spoiler does to a new case. */
void spoil(const Proof *proof, Subgoal *subgoal, bool as_written);

/* Adds it to the goal, as a rule if it can safely be one. */
void assume(const Proof *proof, Subgoal *subgoal, Axiom axiom);
void assume_equal(const Proof *proof, Subgoal *subgoal, const Pattern *left, const Pattern *right);
/* The parts between `/\`, as equations. */
Axioms condition_parts(Goal goal, const Pattern *condition);
/* Assumes each part, with both sides as the parent reduces them. */
void assume_condition(const Proof *proof, Subgoal *subgoal, Axioms parts);

/* The Bool term that says what the equation does, and the one that says all of them. The module must have BOOL. */
const Pattern *formula_of(Goal goal, Axiom equation);
const Pattern *formula_of_all(Goal goal, Axioms equations);
Patterns variables_of(Axiom axiom);
/* As a user would write it, less the period. */
const char *spell_axiom(Goal goal, Axiom axiom);
const char *spell_term(Goal goal, const Pattern *term);
