/* Doubts: the steps of a reduction that hold for a fresh constant, but not for every value that it stands for.
 *
 * `n == 0` is false merely because n is not spelt `0`. So it is with `=/=` and `:is`, with a search that finds nothing,
 * and with an `owise` equation. CITP's users rely on these, so they are listed and not refused. */
#pragma once
#include "tram/prove/citp/tree.h"

/* The first in the term's reduction, which is made again under watch if need be. NULL if it has none. */
const char *doubt_of(const Proof *proof, Goal goal, const Pattern *term, Mode mode);
/* Notes that as taken on trust by `trusting`. The term may be NULL. */
void note_doubt(const Proof *proof, Goal goal, const Pattern *term, Mode mode, Subgoal *trusting);
