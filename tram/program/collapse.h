/* Collapses: matches in which a variable under an `id:` operator takes the identity.
 *
 *     op __ : Bag Bag -> Bag {assoc comm id: none}
 *     eq price(F B) = price(F) + price(B) .
 *
 * With B = none this says `price(F) = price(F) + price(none)`, which never finishes. So, as in
 * the identity completion of OBJ3 and CafeOBJ, a collapse is forbidden if it leaves only a variable on the left
 * side, or a left side that matches a part of the right side or of the condition. */
#pragma once
#include "tram/theory/match.h"

/* Those that the axiom's left side may make, or NULL if it may make any. The slots are those of pattern_with_slots. */
const Collapses *collapses_of(Store *store, const Axiom *original);

/* What an axiom on an `id:` operator says of a lone element, or NULL: `eq a S = b S` says `a = b`. */
const Axiom *axiom_for_lone_element(const Signature *signature, const Axiom *axiom);
typedef VECTOR(const Axiom *) Instances;

/* An equation whose left side is a variable, once for each declaration that gives its sort. There are none if the
 * condition has the variable, since to reduce it there would try the equation again. */
Instances axioms_for_variable(const Signature *signature, const Axiom *axiom);
/* Whether such an axiom is a forbidden collapse. */
bool axiom_recurs(Store *store, const Axiom *axiom);
