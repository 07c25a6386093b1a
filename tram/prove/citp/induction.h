/* SI and `:ind`: structural induction, on several variables and sentences at once. */
#pragma once
#include "tram/prove/citp/tactic.h"

TacticRunner tactic_induction;
/* The variables that the words name, as `X` or `X:Sort`. Each must be in every sentence. */
bool induction_variables(const Subgoal *subgoal, Words names, Patterns *variables);
/* Reads the bases and steps of the tactic's draft in the subgoal, and completes the tactic. */
bool prepare_scheme(const Subgoal *subgoal, Tactic *tactic);
