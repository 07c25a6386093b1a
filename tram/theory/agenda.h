/* Agendas: the elements of a large AC term with which each rule has yet to be tried.
 *
 * With `eq A ; A = A`, the union of two sets of n elements takes n rewrites. If each began its search
 * at the first element, that would be n^2 steps. But both sets were normal forms, so any match must use an element of
 * the smaller. Those elements are the agenda, and each rule keeps its place in it. What a rewrite leaves over inherits
 * the agenda, and what the right side adds goes to its end. This is how an active constraint works in Constraint
 * Handling Rules (Fruehwirth, 1998), except that the rules are still tried in their order.
 *
 * Invariant: every match of a rule uses an element that is at or after the rule's place.
 * An agenda hangs from the root of a tree, as one argument more than a tree has. No other walk looks at it. */
#pragma once
#include "tram/theory/sequence.h"

#include <assert.h>

/* The first argument is a sequence of the elements, in no order. Then comes each rule's place in it. */
typedef Node Agenda;

enum { AGENDA_ELEMENTS, AGENDA_PLACES };

/* NULL if the term has none. */
static inline Agenda *agenda_of(const Symbol *symbol, Term term)
{
    if (!sequence_is_tree(symbol, term) || term_node(term)->size == TREE_SIZE)
        return NULL;
    return term_node(term_node(term)->arguments[TREE_SIZE]);
}

/* The element at the rule's place in the term's agenda, or TERM_NONE at its end. The term may no longer have it. */
static inline Term agenda_element(const Symbol *symbol, Term term, size_t rule)
{
    assert(agenda_of(symbol, term));
    const Term *agenda = agenda_of(symbol, term)->arguments;
    size_t place = (size_t)term_small(agenda[AGENDA_PLACES + rule]);
    return place < sequence_length(symbol, agenda[AGENDA_ELEMENTS])
               ? sequence_at(symbol, agenda[AGENDA_ELEMENTS], place)
               : TERM_NONE;
}

/* Notes that the rule has no match that uses that element. */
static inline void agenda_advance(const Symbol *symbol, Term term, size_t rule)
{
    Term *place = &agenda_of(symbol, term)->arguments[AGENDA_PLACES + rule];
    *place = term_of_small(term_small(*place) + 1);
}

/* Returns `combined`, the union of `left` and `right`, with an agenda if it is worth having one. */
Term agenda_open(Store *store, const Symbol *symbol, size_t rule_count, Term left, Term right, Term combined);
/* Returns `part`, which has some of the elements of `whole`, with the agenda of that. */
Term agenda_pass_on(Store *store, const Symbol *symbol, Term whole, Term part);
/* Returns the term without its agenda. */
Term agenda_close(Store *store, const Symbol *symbol, Term term);
