/* Retracts: how OBJ3 passes a term where a narrower sort is wanted.
 *
 * `r:From>To(t)` has the sort To, and reduces to t once t has that sort. All retracts are one
 * operator of the prelude, applied to t and the names of the two sorts. So they add nothing to
 * a signature, and a renaming or an instance carries them over like any other term. */
#pragma once
#include "tram/module/signature.h"

/* The signature must have the operator. */
const Pattern *retract_of(const Signature *signature, const Pattern *term, SortId from, SortId to);
/* The term, with a retract around each part, itself included, whose sort is too wide for its place. */
const Pattern *retracts_inserted(const Signature *signature, const Pattern *term, SortId wanted);
/* The declaration that takes arguments of these sorts with the fewest retracts. Adds their number to `cost`. */
const Overload *nearest_overload(const Signature *signature, const Symbol *symbol, const SortId *sorts, unsigned *cost);
