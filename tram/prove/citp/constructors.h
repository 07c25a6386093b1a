/* The cases of a sort, as induction and `:ctf [t .]` go through them.
 *
 * A constructor is given as its *top*: a term of which only the operator counts, or a literal. */
#pragma once
#include "tram/prove/citp/tree.h"

/* By arity, and then by name. */
Patterns constructor_tops(Goal goal, const Sort *sort);
/* As `:order` has asked. */
Patterns in_chosen_order(const Proof *proof, Patterns tops);
/* The constructor applied to new constants: `STEM#Sort`, and for another of that sort the stem, `mark` and `2#Sort`. */
const Pattern *fresh_application(Goal *goal, const Pattern *top, const char *stem, const char *mark);

/* Counts through the ways to take one of each list, the last changing fastest. False once it is back at the first. */
bool next_choice(const Patterns *options, size_t *choices, size_t count);
