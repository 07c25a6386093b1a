/* Single steps: one equation, in either direction, applied to one term.
 *
 * The terms are patterns, not the machine's, so that they keep the grouping and order that their user sees.
 * Every pattern must be of the signature that the machine has entered. */
#pragma once
#include "tram/machine/watch.h"

typedef struct {
    const Pattern *left, *right, *condition; /* the last may be NULL */
    Map givens;                              /* the values of some variables, by name */
} Equation;

/* What the subject becomes, if the condition holds. */
typedef struct {
    const Pattern *result, *condition;
} Outcome;

/* The outcome has no result if the left side does not match. */
Outcome step_rewrite(Machine *machine, Names *names, const Equation *equation, const Pattern *subject);
typedef VECTOR(Assignments) Matches;

/* The first `most` ways in which the pattern matches all of the subject. Their terms do not move. */
Matches step_matches(Machine *machine, Names *names, const Pattern *pattern, const Pattern *subject, size_t most);
const Pattern *step_reduce(Machine *machine, Names *names, const Pattern *subject);
