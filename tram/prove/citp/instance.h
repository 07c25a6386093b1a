/* `:init` and `:imp`: an instance of a lemma, as an assumption or as a premise of the sentences. */
#pragma once
#include "tram/prove/citp/tactic.h"

/* The axiom that is written there or, if the clause has no phrase, the one with its label: the latest assumption, or
 * else the module's. `trust` gets what it would take on trust to use it. */
bool find_lemma(const Proof *proof, const Subgoal *subgoal, const Clause *clause, Axiom *lemma, Trust *trust);
/* Finds the lemma of the tactic's draft, and completes the tactic. The values are read each time that it is used. */
bool prepare_instance(const Proof *proof, const Subgoal *subgoal, Tactic *tactic);
