/* A specification and its answers, as CafeOBJ text. The caller frees each string. */
#pragma once
#include "tests/random/specification.h"

/* As CafeOBJ prints a result: `(term):Sort`. */
char *answer_text(const Specification *specification, Tree *tree);

/* The command that asks for the goal, as a line. */
char *goal_text(const Specification *specification, const Goal *goal);

/* A whole file, whose goals are asked in a module named CASE-seed.
 * If there are `commands`, one for each goal, they stand in place of the goals. */
char *specification_text(const Specification *specification, char *const *commands);
