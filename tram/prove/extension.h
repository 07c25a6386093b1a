/* Extensions: whether what was proved in a module still holds in one that imports it.
 *
 * More equations undo no proof by rewriting. But a new constructor undoes an induction, and a new equation for `f`
 * undoes a proof in which `f(X) = false {owise}` fired. Input files load their specification again and again, so two
 * modules that were read from the same text count as one here, unless a view or a renaming has made them differ. */
#pragma once
#include "tram/module/module.h"

bool extends(const Module *whole, const Module *part);
/* Whether it has more constructors or subsorts at or below that sort of the part; with NULL, of any of its sorts. */
bool extension_adds_values(const Module *whole, const Module *part, const Sort *sort);
/* Whether a test or a default, in the part's axioms or in the claim, may have another answer in the whole. */
bool extension_sways_tests(const Module *whole, const Module *part, const Axiom *claim);
