/* A lasso is made of legs, each as short as a breadth-first walk can make it: one to an accepting component, then one
 * to each edge there that keeps a promise which the cycle has not yet kept, and one back to where the cycle began. */
#include "tram/search/ltl/lasso.h"

#include <assert.h>

typedef enum { LEG_TO_COMPONENT, LEG_TO_KEEP_PROMISE, LEG_HOME } Leg;

typedef struct {
    const Product *product;
    const uint32_t *components;
    Lasso lasso;
    uint32_t here;    /* the vertex after the lasso's last state */
    uint32_t home;    /* where the cycle begins */
    uint64_t *unkept; /* the promises that the cycle has yet to keep */
    size_t width;
    uint32_t *parents; /* by vertex; all are NUMBER_NONE between legs */
} Tour;

static bool ends_leg(const Tour *tour, Leg leg, Edge edge)
{
    if (leg == LEG_TO_COMPONENT)
        return tour->components[edge.target] != NUMBER_NONE;
    if (leg == LEG_HOME)
        return edge.target == tour->home;
    return !bits_are_within(tour->unkept, product_promises(tour->product, edge), tour->width);
}

/* Adds the states from `here` to `last`, and then takes an edge from that. */
static void add_leg(Tour *tour, uint32_t last, Edge edge)
{
    Numbers backwards = {0};
    for (uint32_t vertex = last; vertex != tour->here; vertex = tour->parents[vertex])
        PUSH_PLAIN(backwards, vertex);
    PUSH_PLAIN(backwards, tour->here);
    while (backwards.count)
        PUSH_PLAIN(tour->lasso.states, product_system_state(tour->product, backwards.items[--backwards.count]));
    tour->here = edge.target;
}

static void walk_leg(Tour *tour, Leg leg)
{
    const Product *product = tour->product;
    Numbers queue = {0};
    PUSH_PLAIN(queue, tour->here);
    tour->parents[tour->here] = tour->here;
    bool ended = false;
    for (size_t front = 0; !ended; front++) {
        stack_check();
        assert(front < queue.count);
        uint32_t vertex = queue.items[front];
        Extent edges = product->vertices.items[vertex].edges;
        for (uint32_t i = 0; !ended && i < edges.count; i++) {
            Edge edge = product->edges.items[edges.first + i];
            if (leg != LEG_TO_COMPONENT && tour->components[edge.target] != tour->components[tour->home])
                continue;
            ended = ends_leg(tour, leg, edge);
            if (ended) {
                add_leg(tour, vertex, edge);
                if (leg == LEG_TO_KEEP_PROMISE)
                    bits_intersect(tour->unkept, product_promises(product, edge), tour->width);
            } else if (tour->parents[edge.target] == NUMBER_NONE) {
                tour->parents[edge.target] = vertex;
                PUSH_PLAIN(queue, edge.target);
            }
        }
    }
    EACH (vertex, queue)
        tour->parents[vertex] = NUMBER_NONE;
}

/* What the cycle is to keep: all that some edge of its component keeps. It need not enable a fairness. */
static uint64_t *promises_to_keep(const Tour *tour)
{
    const Product *product = tour->product;
    uint32_t component = tour->components[tour->home];
    uint64_t *promises = bits_new(tour->width);
    EACH (vertex, product->vertices) {
        for (uint32_t i = 0; tour->components[vertex_index] == component && i < vertex.edges.count; i++) {
            Edge edge = product->edges.items[vertex.edges.first + i];
            for (size_t word = 0; tour->components[edge.target] == component && word < tour->width; word++)
                promises[word] |= ~product_promises(product, edge)[word];
        }
    }
    for (size_t i = 0; i < product->automaton->formulas->fairness.count; i++)
        bits_remove(promises, automaton_disabled_bit(product->automaton, i));
    return promises;
}

static bool has_period(const Lasso *lasso, size_t period)
{
    size_t length = lasso->states.count - lasso->cycle;
    const uint32_t *cycle = lasso->states.items + lasso->cycle;
    return length % period == 0 && memcmp(cycle, cycle + period, (length - period) * sizeof *cycle) == 0;
}

void lasso_shorten(Lasso *lasso)
{
    assert(lasso->states.items && lasso->cycle < lasso->states.count);
    size_t period = 1;
    while (!has_period(lasso, period))
        period++;
    lasso->states.count = lasso->cycle + period;
    while (lasso->cycle && lasso->states.items[lasso->cycle - 1] == LAST(lasso->states)) {
        lasso->cycle--;
        lasso->states.count--;
    }
}

Lasso lasso_through(const Product *product, const uint32_t *components)
{
    size_t width = product->automaton->promises.width;
    Tour tour = {.product = product,
                 .components = components,
                 .width = width,
                 .parents = numbers_unset(product->vertices.count)};
    if (components[0] == NUMBER_NONE)
        walk_leg(&tour, LEG_TO_COMPONENT);
    tour.home = tour.here;
    tour.lasso.cycle = tour.lasso.states.count;
    tour.unkept = promises_to_keep(&tour);
    /* The spare bit is among them, so the cycle takes at least one edge. */
    while (!bits_are_empty(tour.unkept, width))
        walk_leg(&tour, LEG_TO_KEEP_PROMISE);
    if (tour.here != tour.home)
        walk_leg(&tour, LEG_HOME);
    lasso_shorten(&tour.lasso);
    return tour.lasso;
}
