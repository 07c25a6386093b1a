#include "tram/search/ltl/spread/witness.h"

#include "tram/machine/state.h"
#include "tram/search/ltl/spread/pruning.h"

#include <assert.h>

/* A member in the high half, and its vertex in the low. */
typedef uint64_t Address;

typedef struct {
    Builder *builder;
    const uint64_t *left;
    VECTOR(const Backlink *) ways; /* the legs of a lap, and last the way to the start */
} Witness;

static Witness witness_of(Builder *builder, const uint64_t *left)
{
    const Automaton *automaton = &builder->automaton;
    Witness witness = {builder, .left = left};
    for (size_t until = 0; until < automaton->until_count; until++)
        PUSH(witness.ways, ways_back_to_arcs(builder, left, until));
    for (size_t fairness = 0; fairness < automaton->formulas->fairness.count; fairness++)
        PUSH(witness.ways, ways_back_to_arcs(builder, left, automaton_untaken_bit(automaton, fairness)));
    /* No arc has the spare bit, so a lap takes at least one. */
    PUSH(witness.ways, ways_back_to_arcs(builder, left, automaton_spare_bit(automaton)));
    PUSH(witness.ways, ways_back_to_start(builder));
    return witness;
}

/* Questions. */

typedef struct {
    enum { ASK_FIRST_LEFT, ASK_WAY, ASK_TERM } kind;
    uint32_t vertex, way;
} Question;

static uint32_t first_left(const Witness *witness)
{
    for (uint32_t vertex = 0; vertex < witness->builder->product.extents.count; vertex++)
        if (bits_have(witness->left, vertex))
            return vertex;
    return NUMBER_NONE;
}

static void answer(const Witness *witness)
{
    Post *post = &witness->builder->router.post;
    Question question = *(const Question *)post_await_letter(post, MEMBER_LEADER).bytes;
    post_drop_letter(post, MEMBER_LEADER);
    Bytes letter = {0};
    machine_poll(witness->builder->router.machine);
    if (question.kind == ASK_FIRST_LEFT)
        bytes_add(&letter, &(uint32_t){first_left(witness)}, sizeof(uint32_t));
    else if (question.kind == ASK_WAY)
        bytes_add(&letter, &witness->ways.items[question.way][question.vertex], sizeof(Backlink));
    else
        letter_add_term(&letter, post->exchange, builder_term(witness->builder, question.vertex));
    post_send_letter(post, MEMBER_LEADER, &letter);
}

void witness_serve(Builder *builder, const uint64_t *left)
{
    for (Witness witness = witness_of(builder, left);;)
        answer(&witness);
}

/* The answer lasts until the next question. */
static const void *ask(const Witness *witness, Member member, Question question)
{
    Post *post = &witness->builder->router.post;
    Bytes letter = {0};
    bytes_add(&letter, &question, sizeof question);
    post_send_letter(post, member, &letter);
    if (member == MEMBER_LEADER)
        answer(witness);
    const void *bytes = post_await_letter(post, member).bytes;
    post_drop_letter(post, member);
    return bytes;
}

/* The walk. */

static Address any_left(const Witness *witness)
{
    for (Member member = 0;; member++) {
        uint32_t vertex = *(const uint32_t *)ask(witness, member, (Question){.kind = ASK_FIRST_LEFT});
        if (vertex != NUMBER_NONE)
            return (Address)member << 32 | vertex;
    }
}

/* Adds the vertices on one of the ways back from the last. */
static void go_back(const Witness *witness, Words *walk, size_t way)
{
    for (bool is_over = false; !is_over;) {
        Question question = {ASK_WAY, (uint32_t)LAST(*walk), (uint32_t)way};
        Backlink link = *(const Backlink *)ask(witness, (Member)(LAST(*walk) >> 32), question);
        if (link.source != NUMBER_NONE)
            PUSH_PLAIN(*walk, (Address)link.member << 32 | link.source);
        is_over = link.source == NUMBER_NONE || link.is_first;
    }
}

/* Returns where the cycle begins in the walk. That vertex is also the walk's last. */
static size_t walk_laps(const Witness *witness, Words *walk)
{
    Numbering starts = {.width = 1};
    Words indices = {0};
    PUSH_PLAIN(*walk, any_left(witness));
    for (;;) {
        uint32_t lap = numbering_enter(&starts, &LAST(*walk));
        if (lap < indices.count)
            return indices.items[lap];
        PUSH_PLAIN(indices, walk->count - 1);
        for (size_t way = 0; way + 1 < witness->ways.count; way++)
            go_back(witness, walk, way);
    }
}

Lasso witness_find(Builder *builder, const uint64_t *left, System *system)
{
    Witness witness = witness_of(builder, left);
    Words walk = {0};
    size_t cycle_end = walk_laps(&witness, &walk), cycle_start = walk.count - 1;
    go_back(&witness, &walk, witness.ways.count - 1);

    Lasso lasso = {.cycle = walk.count - 1 - cycle_start};
    for (size_t i = walk.count - 1; i > cycle_end; i--) {
        Question question = {ASK_TERM, .vertex = (uint32_t)walk.items[i]};
        const uint8_t *letter = ask(&witness, (Member)(walk.items[i] >> 32), question);
        PUSH_PLAIN(lasso.states, system_enter(system, letter_read_term(&letter, builder->router.post.exchange)));
    }
    assert(lasso.states.count && lasso.states.items[0] == 0);
    lasso_shorten(&lasso);
    return lasso;
}
