/* `:cp`: the critical pairs of two axioms. */
#pragma once
#include "tram/prove/citp/tree.h"

/* An equation for each place where the left side of one unifies with a part of the other's. Its sides are the two
 * rewrites of that overlap, and its condition is both of theirs. The unification knows nothing of attributes. */
Axioms critical_pairs(Goal goal, Axiom one, Axiom other);
