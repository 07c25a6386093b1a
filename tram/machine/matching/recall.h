/* Recall: a transition remembers the elements that it has made, by what it made them of.
 *
 * A space has very many states, but few distinct elements. In
 *
 *     trans task(K, step(E)) REST => task(K, run(E)) REST .
 *
 * `task(K, run(E))` depends only on K and E. Those are shared between states and never move, so their addresses find
 * the value, which is a shared copy too. It then need not be reduced, built or hashed again. A costly condition is
 * recalled in the same way.
 *
 * Invariant: a hit counts the rewrites that it saves, so no count depends on what the table holds. */
#pragma once
#include "tram/machine/compiler.h"

/* `yield` holds the Yield. Each leaves the expression to be computed as usual where that would cost no more. */

/* Gives values to those elements of the right side that are certain to be reduced. */
void emit_recall_of_elements(Compiler *compiler, Register yield, Expression *right);
void emit_recall_of_condition(Compiler *compiler, Register yield, Expression *condition);
