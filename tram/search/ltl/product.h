/* The product of a system and an automaton: a graph in which a vertex is a state of each, and both step together.
 *
 * It is built from vertex 0, half breadth first and half depth first. The one reaches a short counterexample beside an
 * endless branch, and the other a long one in a wide space. There are two depth-first walks, which take the edges in
 * opposite orders, since either may lose itself in a large part that has no counterexample.
 *
 * Invariant: a vertex has all of its edges or, until it is expanded, none. So a cycle that is found early is real. */
#pragma once
#include "tram/search/ltl/automaton.h"
#include "tram/search/ltl/system.h"

typedef struct {
    uint32_t target;
    uint32_t promises; /* as the automaton numbers them */
} Edge;

typedef struct {
    Extent edges;
    bool queued, descended[2]; /* each walk goes on through what the others have expanded */
} Vertex;

typedef struct {
    System *system;
    Automaton *automaton;
    Numbering pairs;
    VECTOR(Vertex) vertices;
    VECTOR(Edge) edges;
    size_t expanded;

    Numbers queue, stacks[2];
    size_t queue_front, level_end; /* the second is the first place in the queue that is deeper than the front */
} Product;

Product product_of(System *system, Automaton *automaton);
/* Expands about as many vertices again as it has so far. Returns false once the graph is whole. */
bool product_grow(Product *product);

static inline uint32_t product_system_state(const Product *product, uint32_t vertex)
{
    return (uint32_t)*numbering_key(&product->pairs, vertex);
}

static inline const uint64_t *product_promises(const Product *product, Edge edge)
{
    return numbering_key(&product->automaton->promises, edge.promises);
}
