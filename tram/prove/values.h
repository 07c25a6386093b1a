/* Values: how those of a sort are made, which is what an induction or a split by constructors must go through.
 *
 * The user's word is taken that the `constr` operators generate their sort, except where the module shows otherwise. */
#pragma once
#include "tram/prove/goal.h"

/* The `constr` operators of the sort and its subsorts, by arity and then by name, but `true` before `false`. */
Declarations marked_constructors(Goal goal, const Sort *sort);
/* The operators that make values of it all the same: the identity of a constructor, and the narrower declaration of
 * a constructor of some wider sort. */
Declarations unmarked_constructors(Goal goal, const Sort *sort);
/* The greatest sorts at or below it that have no constructor, as Elt in `[Elt < List]`; that have literals; or that are
 * loose, and have only one constant for a constructor. */
Sorts unconstructed_sorts(Goal goal, const Sort *sort);
/* Whether some value of it is made without another. */
bool has_base(Goal goal, const Sort *sort);
/* What it takes on trust that the marked constructors make all its values, or NULL. */
const char *gap_in_constructors(Goal goal, const Sort *sort);
