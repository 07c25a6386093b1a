/* Leaks: whether a sort test that is wrongly false could make a proof wrong.
 *
 * A sort test is mostly used as in `ceq (P = D) = false if D :is Key`. There a wrong `false` only keeps an equation
 * from applying, which proves nothing false. It matters only if its answer can reach some other place. */
#pragma once
#include "tram/prove/goal.h"

/* `equations` are the user's, `defaults` those of them that are, and `claims` the terms that will be reduced. */
bool sort_tests_leak(Assumptions equations, const Map *defaults, Patterns claims);
