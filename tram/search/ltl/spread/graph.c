#include "tram/search/ltl/spread/graph.h"

typedef struct {
    uint32_t target, source;
} Visit;

static void take_visits(void *context, Member from, const uint8_t *bytes, size_t length)
{
    Sweep *sweep = context;
    for (const uint8_t *next = bytes; next < bytes + length;) {
        Visit visit;
        bytes_read(&next, &visit, sizeof visit);
        if (sweep->reaches(sweep, visit.target, (Arc){visit.source, .member = (uint16_t)from}))
            PUSH_PLAIN(sweep->awake, visit.target);
    }
}

bool sweep_step(Sweep *sweep)
{
    size_t count = sweep->awake.count;
    check_limits(0);
    post_begin_round(sweep->post, take_visits, sweep);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = sweep->awake.items[i];
        Extent extent = sweep->graph->extents.items[vertex];
        for (uint32_t j = 0; j < extent.count; j++) {
            Arc arc = sweep->graph->arcs.items[extent.first + j];
            if (!sweep->follows || sweep->follows(sweep, arc))
                bytes_add(post_batch(sweep->post, arc.member), &(Visit){arc.vertex, vertex}, sizeof(Visit));
        }
        post_tend(sweep->post);
    }
    bool any = post_end_round(sweep->post, count);
    sweep->awake.count -= count;
    if (count)
        memmove(sweep->awake.items, sweep->awake.items + count, sweep->awake.count * sizeof(uint32_t));
    sweep->rounds += any;
    return any;
}

void sweep_run(Sweep *sweep)
{
    while (sweep_step(sweep))
        continue;
}

static bool reaches_first(const Sweep *sweep, uint32_t vertex, Arc source)
{
    (void)source;
    uint64_t *seen = sweep->context;
    bool is_first = !bits_have(seen, vertex);
    bits_add(seen, vertex);
    return is_first;
}

size_t graph_depth(const Graph *graph, Post *post, uint32_t start)
{
    Sweep sweep = {post, graph, .context = bits_new(bits_width(graph->extents.count)), .reaches = reaches_first};
    if (start != NUMBER_NONE && reaches_first(&sweep, start, (Arc){0}))
        PUSH_PLAIN(sweep.awake, start);
    sweep_run(&sweep);
    return sweep.rounds - 1;
}
