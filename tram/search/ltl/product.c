#include "tram/search/ltl/product.h"

static uint32_t enter_vertex(Product *product, uint32_t system_state, uint32_t automaton_state)
{
    uint32_t vertex = numbering_enter(&product->pairs, &(uint64_t){(uint64_t)automaton_state << 32 | system_state});
    if (vertex == product->vertices.count)
        PUSH_PLAIN(product->vertices, (Vertex){.edges.first = NUMBER_NONE});
    return vertex;
}

static Extent expand(Product *product, uint32_t vertex)
{
    /* Most steps here rewrite nothing, so the machine would not look at the limits. */
    stack_check();
    if (product->vertices.items[vertex].edges.first != NUMBER_NONE)
        return product->vertices.items[vertex].edges;
    System *system = product->system;
    uint32_t state = product_system_state(product, vertex);
    uint32_t automaton_state = (uint32_t)(*numbering_key(&product->pairs, vertex) >> 32);
    AutomatonMoves moves = labelling_moves(&system->labelling, state, product->automaton, automaton_state);

    size_t first = product->edges.count;
    EACH (move, moves) {
        Extent successors = system_successors(system, state);
        for (uint32_t i = 0; i < successors.count; i++) {
            uint32_t target = enter_vertex(product, system->targets.items[successors.first + i], move.target);
            PUSH_PLAIN(product->edges, (Edge){target, move.promises});
        }
    }
    product->expanded++;
    return product->vertices.items[vertex].edges = (Extent){(uint32_t)first, (uint32_t)(product->edges.count - first)};
}

static bool is_whole(const Product *product)
{
    return product->expanded == product->vertices.count;
}

static void step_breadth_first(Product *product)
{
    if (product->queue_front == product->level_end) {
        SearchTotals *totals = product->system->totals;
        totals->depth = ++totals->complete_depth;
        product->level_end = product->queue.count;
    }
    Extent edges = expand(product, product->queue.items[product->queue_front++]);
    for (uint32_t i = 0; i < edges.count; i++) {
        uint32_t target = product->edges.items[edges.first + i].target;
        if (!product->vertices.items[target].queued)
            PUSH_PLAIN(product->queue, target);
        product->vertices.items[target].queued = true;
    }
}

static void step_depth_first(Product *product, size_t walk)
{
    Numbers *stack = &product->stacks[walk];
    uint32_t vertex = stack->items[--stack->count];
    if (product->vertices.items[vertex].descended[walk])
        return;
    product->vertices.items[vertex].descended[walk] = true;
    Extent edges = expand(product, vertex);
    for (uint32_t i = 0; i < edges.count; i++) {
        uint32_t target = product->edges.items[edges.first + (walk ? i : edges.count - 1 - i)].target;
        if (!product->vertices.items[target].descended[walk])
            PUSH_PLAIN(*stack, target);
    }
}

Product product_of(System *system, Automaton *automaton)
{
    Product product = {.system = system, .automaton = automaton, .pairs.width = 1, .level_end = 1};
    enter_vertex(&product, 0, 0);
    product.vertices.items[0].queued = true;
    PUSH_PLAIN(product.queue, 0);
    PUSH_PLAIN(product.stacks[0], 0);
    PUSH_PLAIN(product.stacks[1], 0);
    return product;
}

/* Each walk would reach every vertex, so none runs out before the graph is whole. */
bool product_grow(Product *product)
{
    enum { LEAST_SHARE = 8 };
    size_t share = product->expanded / 2 + LEAST_SHARE;
    for (size_t goal = product->expanded + share; product->expanded < goal && !is_whole(product);)
        step_breadth_first(product);
    for (size_t walk = 0; walk < LENGTH(product->stacks); walk++)
        for (size_t goal = product->expanded + share / 2; product->expanded < goal && !is_whole(product);)
            step_depth_first(product, walk);
    return !is_whole(product);
}
