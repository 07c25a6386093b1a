/* Couvreur's algorithm (1999). A depth-first walk keeps a stack of the components on its path. An edge back into one of
 * them closes a cycle, and merges all that lie above it. */
#include "tram/search/ltl/components.h"

/* In place of a position on the stack of live vertices. */
#define UNVISITED NUMBER_NONE
#define FINISHED (NUMBER_NONE - 1)

/* A vertex on the path. */
typedef struct {
    uint32_t vertex, edges_taken;
} Frame;

typedef struct {
    uint32_t position; /* of its first vertex */
    Edge entry;        /* to that */
} Component;

typedef struct {
    const Product *product;
    size_t width; /* of a set of promises */
    VECTOR(Frame) path;
    Numbers live;        /* the vertices of the unfinished components */
    uint32_t *positions; /* in `live`, by vertex */
    VECTOR(Component) components;
    VECTOR(uint64_t)
    unkept; /* for each of those, the promises that are on all of its edges: every bit if it has none */
    uint32_t *accepting;
} Walk;

static uint64_t *top_unkept(const Walk *walk)
{
    return walk->unkept.items + walk->unkept.count - walk->width;
}

static void pop_component(Walk *walk)
{
    walk->components.count--;
    walk->unkept.count -= walk->width;
}

static void arrive(Walk *walk, Edge entry)
{
    stack_check();
    uint32_t position = walk->positions[entry.target] = (uint32_t)walk->live.count;
    PUSH_PLAIN(walk->path, (Frame){.vertex = entry.target});
    PUSH_PLAIN(walk->live, entry.target);
    PUSH_PLAIN(walk->components, (Component){.position = position, .entry = entry});
    for (size_t i = 0; i < walk->width; i++)
        PUSH_PLAIN(walk->unkept, UINT64_MAX);
}

static void close_cycle(Walk *walk, Edge edge)
{
    while (LAST(walk->components).position > walk->positions[edge.target]) {
        uint64_t *below = top_unkept(walk) - walk->width;
        bits_intersect(below, top_unkept(walk), walk->width);
        bits_intersect(below, product_promises(walk->product, LAST(walk->components).entry), walk->width);
        pop_component(walk);
    }
    bits_intersect(top_unkept(walk), product_promises(walk->product, edge), walk->width);
}

static void leave(Walk *walk)
{
    uint32_t vertex = walk->path.items[--walk->path.count].vertex;
    Component component = LAST(walk->components);
    if (component.position != walk->positions[vertex])
        return;
    bool accepts = bits_are_empty(top_unkept(walk), walk->width);
    if (accepts && !walk->accepting)
        walk->accepting = numbers_unset(walk->product->vertices.count);
    while (walk->live.count > component.position) {
        uint32_t member = walk->live.items[--walk->live.count];
        walk->positions[member] = FINISHED;
        if (accepts)
            walk->accepting[member] = vertex;
    }
    pop_component(walk);
}

const uint32_t *accepting_components(const Product *product)
{
    Walk walk = {.product = product,
                 .width = product->automaton->promises.width,
                 .positions = numbers_unset(product->vertices.count)};
    arrive(&walk, (Edge){.target = 0});
    while (walk.path.count) {
        Frame *frame = &LAST(walk.path);
        Extent edges = product->vertices.items[frame->vertex].edges;
        if (frame->edges_taken == edges.count) {
            leave(&walk);
            continue;
        }
        Edge edge = product->edges.items[edges.first + frame->edges_taken++];
        if (walk.positions[edge.target] == UNVISITED)
            arrive(&walk, edge);
        else if (walk.positions[edge.target] != FINISHED)
            close_cycle(&walk, edge);
    }
    return walk.accepting;
}
