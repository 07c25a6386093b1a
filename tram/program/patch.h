/* Patches: the equations that a passage gives to an operator of its module, kept apart from that operator's code.
 *
 *     module   eq has(X, none) = false .       outline   0  a gap
 *              eq has(X, X S) = true .                   1  has(X, none)
 *     passage  eq has(a, s) = true .                     2  has(X, X S)
 *              eq has(b, s) = false .          patches   has(a, s) and has(b, s), in gap 0
 *
 * An outline is the operator with a gap for each run of the passage's rules. At a gap, its routine tries the patches of
 * the passage that is running, one by one. Most passages leave their gaps in the same places and have the same
 * strategies, so they share one outline, with its routine and its sieve, and compile nothing for the operator.
 *
 * Invariant: an outline with its gaps filled is the operator: the same rules in the same order, and the same
 * strategies. An outline refers to nothing of any passage. */
#pragma once
#include "tram/program/program.h"

/* Sets the operator's `outline` and `patches`, unless it needs a routine of its own. `original` is the operator as its
 * module has it, and `added` are the rules that passages have given it. */
void patch_operator(Operator *callee, const Operator *original, Rules added);
