/* `:csp` and `:ctf`: a child for each of some cases. */
#pragma once
#include "tram/prove/citp/tactic.h"

/* Each reads the terms of the tactic's draft in the subgoal, and completes the tactic. */
bool prepare_cases(const Proof *proof, const Subgoal *subgoal, Tactic *tactic);
bool prepare_true_false(const Subgoal *subgoal, Tactic *tactic);
bool prepare_constructors(const Subgoal *subgoal, Tactic *tactic);

/* Whether it is plain that one of the cases always holds. Each is a list of equations that hold together. */
bool cases_cover(const Proof *proof, Goal goal, const Axioms *cases, size_t count);
