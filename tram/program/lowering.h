/* Lowering: what is done to an axiom of Maude's before it becomes a rule. See also numerals.h and membership.h.
 *
 * Invariant: a signature without the internal operator `*anywhere*` has nothing lowered. */
#pragma once
#include "tram/theory/store.h"

/* The symbol that the axiom is filed under. For a transition with no operator of its own on top that is `*anywhere*`.
 * NULL if there is none. */
const Symbol *axiom_symbol(const Signature *signature, const Axiom *axiom);

/* The axiom as the matcher needs it. Its left side is an application of its symbol. */
const Axiom *axiom_lowered(Store *store, const Axiom *axiom);
/* The same for a pattern that is to match a whole term, and its condition, which may be NULL. */
void goal_lower(Store *store, const Pattern **pattern, const Pattern **condition);
/* And for a term that is to be reduced. */
const Pattern *input_lowered(Store *store, const Pattern *input);
