/* The analyses that fill in an optimised plan. */
#pragma once
#include "tram/program/plan.h"

/* In survey.c. Each sets `changed` if it learns anything. */

void survey_reach(Plan *plan, const Symbol *symbol);
/* Looks at the term alone. */
void survey_term(Plan *plan, const Pattern *pattern);
/* Looks at the term and at all that the plan has reached, until there is no more to learn. */
void survey_all(Plan *plan, const Pattern *input);

static inline void survey_learn(Plan *plan, bool *fact, bool holds)
{
    plan->changed |= holds && !*fact;
    *fact |= holds;
}

/* In sorts.c: the part of the survey that finds the KindFacts. */

/* The arguments have been surveyed already. */
void sorts_survey_term(Plan *plan, const Pattern *pattern);
/* A primitive applies the symbol to terms that it has derived from its own arguments. */
void sorts_survey_applied(Plan *plan, const Symbol *symbol, const Symbol *primitive);
void sorts_survey_rule(Plan *plan, const Rule *rule);
void sorts_survey_operator(Plan *plan, const Operator *callee);

/* In constructors.c, once the survey is done. */
void constructors_analyse(Plan *plan, bool on_ranks);

/* In strictness.c: adds to the eager steps of each operator, and finds those that recurse. */
void strictness_analyse(Plan *plan);
