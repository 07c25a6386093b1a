#include "tram/search/ltl/spread/builder.h"

#include "tram/machine/state.h"
#include "tram/search/spread/muster.h"

/* For one member. It bounds the answers that are owed. */
enum { VERTICES_IN_A_STEP = 8192 };

static Term term_of_state(void *context, uint32_t state)
{
    const Builder *builder = context;
    return shard_term(&builder->router.shard, builder->places.items[state]);
}

static uint32_t system_state_of(const Builder *builder, size_t vertex)
{
    return (uint32_t)*numbering_key(&builder->pairs, (uint32_t)vertex);
}

Term builder_term(const Builder *builder, uint32_t vertex)
{
    return shard_term(&builder->router.shard, builder->places.items[system_state_of(builder, vertex)]);
}

/* Answers. */

static void take_answers(void *context, Member from, const uint8_t *bytes, size_t length)
{
    Builder *builder = context;
    for (const uint8_t *next = bytes; next < bytes + length;) {
        uint32_t arc_and_vertex[2];
        bytes_read(&next, arc_and_vertex, sizeof arc_and_vertex);
        Arc *arc = &builder->answered->arcs.items[arc_and_vertex[0]];
        arc->vertex = arc_and_vertex[1];
        arc->member = (uint16_t)from;
    }
}

static size_t give_answers(Builder *builder, Graph *graph, size_t tally)
{
    Post *post = &builder->router.post;
    builder->answered = graph;
    post_begin_round(post, take_answers, builder);
    EACH (answer, builder->answers) {
        bytes_add(post_batch(post, answer.member), (uint32_t[]){answer.arc, answer.vertex}, 2 * sizeof(uint32_t));
        post_tend(post);
    }
    builder->answers.count = 0;
    return post_end_round(post, tally);
}

/* The system. */

static void take_state(void *context, const Arrival *arrival)
{
    Builder *builder = context;
    Entry entry = shard_enter(&builder->router.shard, arrival->state);
    if (entry.number == builder->places.count) {
        PUSH_PLAIN(builder->places, entry.place);
        PUSH_PLAIN(builder->system.extents, (Extent){.first = NUMBER_NONE});
    }
    if (!arrival->label_size)
        return;
    uint64_t arc;
    memcpy(&arc, arrival->label, sizeof arc);
    PUSH_PLAIN(builder->answers, (Answer){arrival->from, (uint32_t)arc, entry.number});
}

static bool route_successor(void *context, const Successor *successor)
{
    Builder *builder = context;
    router_pack(&builder->router, machine_value(builder->router.machine, *successor->term));
    router_send(&builder->router, &(uint64_t){builder->system.arcs.count}, sizeof(uint64_t));
    PUSH_PLAIN(builder->system.arcs, (Arc){0});
    builder->transitions++;
    return false;
}

static void expand_state(Builder *builder, uint32_t state)
{
    Graph *system = &builder->system;
    size_t first = system->arcs.count;
    successors_of(&builder->successors, term_of_state(builder, state), route_successor, builder);
    if (system->arcs.count == first)
        PUSH_PLAIN(system->arcs, (Arc){state, .member = (uint16_t)builder->router.post.self});
    system->extents.items[state] = (Extent){(uint32_t)first, (uint32_t)(system->arcs.count - first)};
}

static size_t expand_states(Builder *builder, size_t end)
{
    Router *router = &builder->router;
    builder->moves.count = 0;
    router_begin_round(router, take_state, builder);
    for (size_t vertex = builder->expanded; vertex < end; vertex++) {
        uint64_t pair = *numbering_key(&builder->pairs, (uint32_t)vertex);
        uint32_t state = (uint32_t)pair;
        PUSH(builder->moves, labelling_moves(&builder->labelling, state, &builder->automaton, (uint32_t)(pair >> 32)));
        if (LAST(builder->moves).count && builder->system.extents.items[state].first == NUMBER_NONE)
            expand_state(builder, state);
        if (router->shard.store->heap.next > router->shard.store->heap.limit)
            machine_poll(router->machine);
        post_tend(&router->post);
    }
    return post_end_round(&router->post, builder->transitions);
}

/* The product. A pair travels as its arc, its state of the system, and the formulas of its state of the automaton. */

static uint32_t enter_vertex(Builder *builder, uint32_t system_state, uint32_t automaton_state)
{
    uint32_t vertex = numbering_enter(&builder->pairs, &(uint64_t){(uint64_t)automaton_state << 32 | system_state});
    if (vertex == builder->product.extents.count)
        PUSH_PLAIN(builder->product.extents, (Extent){.first = NUMBER_NONE});
    return vertex;
}

static void take_pairs(void *context, Member from, const uint8_t *bytes, size_t length)
{
    Builder *builder = context;
    size_t width = builder->automaton.states.width;
    const uint64_t *words = (const uint64_t *)bytes;
    for (const uint64_t *pair = words; pair < words + length / sizeof *words; pair += 1 + width) {
        uint32_t vertex = enter_vertex(builder, (uint32_t)*pair, automaton_enter(&builder->automaton, pair + 1));
        PUSH_PLAIN(builder->answers, (Answer){from, (uint32_t)(*pair >> 32), vertex});
    }
}

static void send_pairs(Builder *builder, Extent successors, AutomatonMove move)
{
    const Numbering *states = &builder->automaton.states;
    if (move.promises > UINT16_MAX)
        muster_give_up(builder->router.machine);
    for (uint32_t i = 0; i < successors.count; i++) {
        Arc successor = builder->system.arcs.items[successors.first + i];
        uint64_t *pair =
            bytes_extend(post_batch(&builder->router.post, successor.member), (1 + states->width) * sizeof *pair);
        pair[0] = (uint64_t)builder->product.arcs.count << 32 | successor.vertex;
        for (size_t word = 0; word < states->width; word++)
            pair[1 + word] = numbering_key(states, move.target)[word];
        PUSH_PLAIN(builder->product.arcs, (Arc){.promises = (uint16_t)move.promises});
    }
}

static size_t expand_vertices(Builder *builder)
{
    Post *post = &builder->router.post;
    Graph *product = &builder->product;
    post_begin_round(post, take_pairs, builder);
    EACH (moves, builder->moves) {
        size_t first = product->arcs.count, vertex = builder->expanded++;
        EACH (move, moves)
            send_pairs(builder, builder->system.extents.items[system_state_of(builder, vertex)], move);
        product->extents.items[vertex] = (Extent){(uint32_t)first, (uint32_t)(product->arcs.count - first)};
        post_tend(post);
    }
    return post_end_round(post, builder->expanded);
}

BuilderTotals builder_step(Builder *builder)
{
    check_limits(0);
    size_t end = builder->expanded + VERTICES_IN_A_STEP;
    BuilderTotals totals;
    totals.transitions =
        expand_states(builder, end < builder->product.extents.count ? end : builder->product.extents.count);
    totals.states = give_answers(builder, &builder->system, builder->places.count);
    size_t expanded = expand_vertices(builder);
    totals.vertices = give_answers(builder, &builder->product, builder->product.extents.count);
    totals.unexpanded = totals.vertices - expanded;
    return totals;
}

void builder_start(Builder *builder, const Formulas *formulas, const Symbol *satisfies, Term start)
{
    Router *router = &builder->router;
    builder->successors = (Successors){router->machine, .parts = &router->shard.packer->parts};
    builder->labelling = (Labelling){router->machine, satisfies, builder, .term_of = term_of_state};
    builder->automaton = automaton_of(formulas);
    builder->pairs.width = 1;

    if (start)
        router_pack(router, start);
    router_begin_round(router, take_state, builder);
    if (start)
        router_send(router, NULL, 0);
    post_end_round(&router->post, 0);
    builder->has_start = builder->places.count;
    if (builder->has_start)
        enter_vertex(builder, 0, 0);
}
