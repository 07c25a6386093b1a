/* Couvreur's algorithm (1999). A depth-first walk keeps a stack of the components on its path. An edge back into one of
 * them closes a cycle, and merges all that lie above it.
 *
 * Where a fairness is enabled but never taken, a fair run must keep away from the vertices that enable it. So the rest
 * of that component is walked again (Emerson and Lei, 1987). Each such round disposes of one fairness or more. */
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
    Numbers again; /* the vertices for the next round */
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

/* Of the top component. One with no edge has even the spare bit. */
static bool keeps_promises(const Walk *walk)
{
    const Automaton *automaton = walk->product->automaton;
    bool keeps = !bits_have(top_unkept(walk), automaton_spare_bit(automaton));
    for (size_t until = 0; keeps && until < automaton->until_count; until++)
        keeps = !bits_have(top_unkept(walk), until);
    return keeps;
}

/* Whether edges with these promises enable a fairness that the top component never takes. */
static bool is_unfair(const Walk *walk, const uint64_t *promises)
{
    const Automaton *automaton = walk->product->automaton;
    for (size_t i = 0; i < automaton->formulas->fairness.count; i++)
        if (!bits_have(promises, automaton_disabled_bit(automaton, i)) &&
            bits_have(top_unkept(walk), automaton_untaken_bit(automaton, i)))
            return true;
    return false;
}

/* All the edges of a vertex say the same of fairness. */
static bool is_unfair_at(const Walk *walk, uint32_t vertex)
{
    const Product *product = walk->product;
    return is_unfair(walk,
                     product_promises(product, product->edges.items[product->vertices.items[vertex].edges.first]));
}

static void leave(Walk *walk)
{
    uint32_t vertex = walk->path.items[--walk->path.count].vertex;
    Component component = LAST(walk->components);
    if (component.position != walk->positions[vertex])
        return;
    bool keeps = keeps_promises(walk), accepts = keeps && !is_unfair(walk, top_unkept(walk));
    if (accepts && !walk->accepting)
        walk->accepting = numbers_unset(walk->product->vertices.count);
    while (walk->live.count > component.position) {
        uint32_t member = walk->live.items[--walk->live.count];
        walk->positions[member] = FINISHED;
        if (accepts)
            walk->accepting[member] = vertex;
        else if (keeps && !is_unfair_at(walk, member))
            PUSH_PLAIN(walk->again, member);
    }
    pop_component(walk);
}

static void walk_from(Walk *walk, uint32_t start)
{
    const Product *product = walk->product;
    arrive(walk, (Edge){.target = start});
    while (walk->path.count) {
        Frame *frame = &LAST(walk->path);
        Extent edges = product->vertices.items[frame->vertex].edges;
        if (frame->edges_taken == edges.count) {
            leave(walk);
            continue;
        }
        Edge edge = product->edges.items[edges.first + frame->edges_taken++];
        if (walk->positions[edge.target] == UNVISITED)
            arrive(walk, edge);
        else if (walk->positions[edge.target] != FINISHED)
            close_cycle(walk, edge);
    }
}

const uint32_t *accepting_components(const Product *product)
{
    Walk walk = {.product = product,
                 .width = product->automaton->promises.width,
                 .positions = numbers_unset(product->vertices.count)};
    walk_from(&walk, 0);
    while (walk.again.count && !walk.accepting) {
        Numbers round = walk.again;
        walk.again = (Numbers){0};
        EACH (vertex, round)
            walk.positions[vertex] = UNVISITED;
        EACH (vertex, round)
            if (walk.positions[vertex] == UNVISITED)
                walk_from(&walk, vertex);
    }
    return walk.accepting;
}
