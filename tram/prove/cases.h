/* Proof by cases: whether a term reduces to true whatever values the fresh constants of a goal stand for. */
#pragma once
#include "tram/prove/goal.h"

/* The goal must have BOOL. False means only that no proof was found within a fixed amount of work. */
bool holds_in_all_cases(Goal goal, const Pattern *claim);
