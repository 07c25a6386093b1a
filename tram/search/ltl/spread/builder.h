/* Builders: one member's part of a system and of its product with an automaton, built breadth first.
 *
 * A state has an owner by its hash, and its vertices are that member's too. An arc must name its target by the owner's
 * number for it, so each of the two graphs takes a round to ask and a round to answer:
 *
 *     1  expand the states of some vertices, and send each successor to its owner
 *     2  answer with the state's number
 *     3  for each move of the automaton and each successor, send the pair to its owner
 *     4  answer with the vertex's number
 *
 * Members meet the states of the automaton in different orders, so those travel as sets of formulas.
 *
 * Invariant: between two steps every arc has its target. Every member makes each call at the same point. */
#pragma once
#include "tram/search/ltl/spread/graph.h"
#include "tram/search/spread/routing.h"

/* What an owner owes the member that asked. */
typedef struct {
    Member member;
    uint32_t arc, vertex;
} Answer;

typedef struct {
    Router router;
    Successors successors;
    Labelling labelling;
    Automaton automaton;

    Graph system, product;
    Numbers places;  /* in the shard, by state */
    Numbering pairs; /* by vertex: the automaton's state in the high half, and the system's in the low */
    bool has_start;  /* its state 0 and its vertex 0 are the first of all */
    size_t expanded; /* the vertices below this */
    size_t transitions;

    VECTOR(AutomatonMoves) moves; /* of the vertices that this step expands */
    VECTOR(Answer) answers;
    Graph *answered;
} Builder;

/* Over all the members. */
typedef struct {
    size_t states, transitions, vertices, unexpanded;
} BuilderTotals;

/* `start` is TERM_NONE on every member but one. The caller has set the router, and zeroed the rest. */
void builder_start(Builder *builder, const Formulas *formulas, const Symbol *satisfies, Term start);
BuilderTotals builder_step(Builder *builder);
Term builder_term(const Builder *builder, uint32_t vertex);
