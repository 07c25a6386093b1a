#include "tram/search/ltl/spread/pruning.h"

typedef struct {
    Builder *builder;
    uint64_t *left;
    size_t width; /* of that, and of `reached` */

    /* Of the current sweep. */
    size_t bit;
    uint64_t *reached;
    Backlink *backlinks; /* may be NULL */
    uint32_t *entries;   /* by vertex: the arcs that enter it */
} Pruning;

static Pruning pruning_of(Builder *builder)
{
    size_t width = bits_width(builder->product.extents.count);
    return (Pruning){builder, memset(bits_new(width), 0xff, width * sizeof(uint64_t)), width,
                     .reached = bits_new(width)};
}

static const uint64_t *promises_of(const Pruning *pruning, Arc arc)
{
    return numbering_key(&pruning->builder->automaton.promises, arc.promises);
}

/* One with every vertex awake that is left. */
static Sweep sweep_from_all(Pruning *pruning)
{
    Sweep sweep = {&pruning->builder->router.post, &pruning->builder->product, .context = pruning};
    for (uint32_t vertex = 0; vertex < sweep.graph->extents.count; vertex++)
        if (bits_have(pruning->left, vertex))
            PUSH_PLAIN(sweep.awake, vertex);
    return sweep;
}

/* Reaching. */

static bool lacks_bit(const Sweep *sweep, Arc arc)
{
    const Pruning *pruning = sweep->context;
    return !bits_have(promises_of(pruning, arc), pruning->bit);
}

static bool reach(const Sweep *sweep, uint32_t vertex, Arc source)
{
    Pruning *pruning = sweep->context;
    if (!bits_have(pruning->left, vertex) || bits_have(pruning->reached, vertex))
        return false;
    bits_add(pruning->reached, vertex);
    if (pruning->backlinks)
        pruning->backlinks[vertex] = (Backlink){source.vertex, source.member, .is_first = !sweep->rounds};
    return true;
}

static void reach_from_arcs_without(Pruning *pruning, size_t bit)
{
    memset(pruning->reached, 0, pruning->width * sizeof(uint64_t));
    pruning->bit = bit;
    Sweep sweep = sweep_from_all(pruning);
    sweep.follows = lacks_bit;
    sweep.reaches = reach;
    sweep_step(&sweep);
    sweep.follows = NULL;
    sweep_run(&sweep);
}

/* All the arcs of a vertex say the same of fairness. */
static void take_away_unfair(Pruning *pruning, size_t fairness)
{
    const Builder *builder = pruning->builder;
    reach_from_arcs_without(pruning, automaton_untaken_bit(&builder->automaton, fairness));
    size_t disabled = automaton_disabled_bit(&builder->automaton, fairness);
    EACH (extent, builder->product.extents)
        if (extent.count && !bits_have(pruning->reached, extent_index) &&
            !bits_have(promises_of(pruning, builder->product.arcs.items[extent.first]), disabled))
            bits_remove(pruning->left, extent_index);
}

/* Vertices that no arc enters. */

static bool count_entry(const Sweep *sweep, uint32_t vertex, Arc source)
{
    (void)source;
    ((Pruning *)sweep->context)->entries[vertex]++;
    return false;
}

static bool lose_entry(const Sweep *sweep, uint32_t vertex, Arc source)
{
    (void)source;
    Pruning *pruning = sweep->context;
    if (--pruning->entries[vertex] || !bits_have(pruning->left, vertex))
        return false;
    bits_remove(pruning->left, vertex);
    return true;
}

static void take_away_unentered(Pruning *pruning)
{
    size_t count = pruning->builder->product.extents.count;
    pruning->entries = memset(numbers_unset(count), 0, count * sizeof(uint32_t));
    Sweep sweep = sweep_from_all(pruning);
    sweep.reaches = count_entry;
    sweep_step(&sweep);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (bits_have(pruning->left, vertex) && !pruning->entries[vertex]) {
            bits_remove(pruning->left, vertex);
            PUSH_PLAIN(sweep.awake, vertex);
        }
    }
    sweep.reaches = lose_entry;
    sweep_run(&sweep);
}

static size_t count_left(const Pruning *pruning)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < pruning->builder->product.extents.count; vertex++)
        count += bits_have(pruning->left, vertex);
    return post_sum(&pruning->builder->router.post, count);
}

const uint64_t *prune(Builder *builder)
{
    const Automaton *automaton = &builder->automaton;
    Pruning pruning = pruning_of(builder);
    for (size_t before = SIZE_MAX, count; (count = count_left(&pruning)); before = count) {
        if (count == before)
            return pruning.left;
        for (size_t until = 0; until < automaton->until_count; until++) {
            reach_from_arcs_without(&pruning, until);
            bits_intersect(pruning.left, pruning.reached, pruning.width);
        }
        for (size_t fairness = 0; fairness < automaton->formulas->fairness.count; fairness++)
            take_away_unfair(&pruning, fairness);
        take_away_unentered(&pruning);
    }
    return NULL;
}

/* Ways back. */

static Pruning tracing_of(Builder *builder)
{
    Pruning pruning = pruning_of(builder);
    size_t size = builder->product.extents.count * sizeof(Backlink);
    pruning.backlinks = allocate_bytes(size);
    for (size_t vertex = 0; vertex < builder->product.extents.count; vertex++)
        pruning.backlinks[vertex] = (Backlink){.source = NUMBER_NONE};
    return pruning;
}

const Backlink *ways_back_to_arcs(Builder *builder, const uint64_t *left, size_t bit)
{
    Pruning pruning = tracing_of(builder);
    memcpy(pruning.left, left, pruning.width * sizeof *left);
    reach_from_arcs_without(&pruning, bit);
    return pruning.backlinks;
}

const Backlink *ways_back_to_start(Builder *builder)
{
    Pruning pruning = tracing_of(builder);
    Sweep sweep = {&builder->router.post, &builder->product, .context = &pruning, .reaches = reach};
    if (builder->has_start) {
        bits_add(pruning.reached, 0);
        PUSH_PLAIN(sweep.awake, 0);
    }
    sweep_run(&sweep);
    return pruning.backlinks;
}
