/* Hazards: the steps of a reduction that are right for a term as it is written, but not for each of its instances.
 *
 *     X == 0                                   a *test* is false merely because X is not spelt `0`
 *     eq f(0) = a .  eq f(X) = b {owise} .     a *default* fires on `f(X)` merely because no other equation matches
 *
 * An equation is a default without `owise` too, if one that is tried before it makes an *exception* to it. */
#pragma once
#include "tram/module/signature.h"

typedef VECTOR(const Axiom *) Equations;

bool is_test(const Declaration *declaration);
/* The term may be NULL. */
bool has_test(const Pattern *term);
/* To have `owise` counts as one. */
bool axiom_has_test(const Axiom *axiom);
/* Whether one of the user's axioms has, other than the one that defines `=*=`. */
bool module_has_test(const Module *module);

/* Whether `general` matches all that `special` does, and gives another result. It must have no condition. If it
 * computes its result, `special` must be written before it, and differ in more than sorts. With no signature, operators
 * go by name, and sorts are ignored. */
bool is_exception(const Signature *signature, const Axiom *special, const Axiom *general);
/* The user's equations that have `owise`, or to which another is an exception, whichever is tried first. */
Equations possible_defaults(const Module *module);
