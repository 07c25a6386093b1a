/* Openings: the operators that a passage begins with, as a layer of their own, which later passages use again.
 *
 *     open M .  ops a b : -> Elt .  eq a = b .            red p(a) .  close
 *     open M .  ops a b : -> Elt .  eq (a = b) = false .  red p(a) .  close
 *
 * Both passages stand on one layer that declares `a` and `b`, and each has a layer above it for its axioms. So the
 * second shares the first's signature and grammar, the readings of the phrases that it repeats (syntax/parse_cache.h),
 * and the rules and code that were made of them.
 *
 * Invariant: a passage cannot tell whether its opening is new. One that drew a warning is not used again. */
#pragma once
#include "tram/elaborate/library.h"

/* As build_layer, for the first declarations of a passage on `opened`. No other passage may be open. */
Module *build_passage(Library *library, Module *opened, const char *title, const ModuleDraft *draft);
