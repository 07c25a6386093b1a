/* Successors: the terms that one transition makes of a term, wherever in it the transition applies.
 *
 * With `trans a => b`, those of `f(a, g(a))` are `f(b, g(a))` and then `f(a, g(b))`. This knows of no goal, and keeps
 * no states. */
#pragma once
#include "tram/machine/yield.h"
#include "tram/search/parts.h"

/* Both terms are in root slots, and may be yet to be reduced. */
typedef struct {
    const Axiom *transition;
    const Term *term;
    const Term *premise; /* the condition, if it was assumed; else true */
} Successor;

/* Returns true to stop. It may reduce terms. */
typedef bool TakeSuccessor(void *context, const Successor *successor);

/* One serves for many terms, as long as the machine keeps its plan. */
typedef struct {
    Machine *machine;
    bool assumes_conditions; /* a transition applies whatever its condition says, unless that has a `:=` */
    bool copies_suspensions; /* the term may hold some, and no successor is to share them */
    Parts *parts; /* of the space that the successors are for, which makes them faster to find; may be NULL */
    Recall recall;
} Successors;

/* Gives `take` each successor of a reduced term, outermost first and from left to right. Returns true as soon as that
 * does. */
bool successors_of(Successors *successors, Term term, TakeSuccessor *take, void *context);

/* The term in a root slot with another for one of its arguments or elements, yet to be reduced. */
Term term_with_part(Machine *machine, const Term *parent, size_t index, Term part);
/* Whether a transition may apply at or below the top of a term; or below the top of an application. Neither speaks of
 * one at the top that is filed under `*anywhere*`. */
bool may_hold_transitions(const Plan *plan, Term term);
bool parts_may_hold_transitions(const Plan *plan, const Symbol *symbol);
