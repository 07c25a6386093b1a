#include "tram/search/spread/explorer.h"

#include "tram/machine/state.h"
#include "tram/theory/value.h"

Explorer explorer_of(Tester *tester, Packer *packer, Exchange *exchange, size_t depth)
{
    return (Explorer){router_of(tester->machine, packer, exchange), tester,
                      .successors = {tester->machine, .parts = &packer->parts}, .depth = depth, .order.pauses = true};
}

/* Regrouping. */

static void take_moved(void *context, const Arrival *arrival)
{
    Explorer *explorer = context;
    shard_enter(&explorer->router.shard, arrival->state);
    if (arrival->label_size) {
        uint32_t position;
        memcpy(&position, arrival->label, sizeof position);
        PUSH_PLAIN(explorer->positions, position);
    }
}

/* Sends each of some states to its owner, with its position if `positions` is not NULL. Returns the size of the shard
 * once it has all of its own. */
static size_t move_states(Explorer *explorer, const Shard *old, size_t start, size_t end, const uint32_t *positions)
{
    Router *router = &explorer->router;
    router_begin_round(router, take_moved, explorer);
    for (size_t state = start; state < end; state++) {
        Term term = explorer->inherited ? space_term(explorer->inherited, state) : shard_term(old, (uint32_t)state);
        Packed packed = router_pack(router, term);
        if (positions)
            router_send(router, packed, &positions[state - start], sizeof *positions);
        else
            router_send(router, packed, NULL, 0);
        machine_poll(router->machine);
        post_tend(&router->post);
    }
    post_end_round(&router->post, 0);
    return router->shard.places.count;
}

static void regroup(Explorer *explorer)
{
    Shard *old = duplicate(&explorer->router.shard, sizeof *old);
    old->index = (Index){0};
    router_regroup(&explorer->router, explorer->order.first_owner, explorer->order.members);
    size_t start = explorer->level_start, end = explorer->level_end;
    const uint32_t *positions = explorer->positions.items;
    explorer->positions = (Numbers){0};
    explorer->level_start = move_states(explorer, old, 0, start, NULL);
    explorer->level_end = move_states(explorer, old, start, end, positions);

    /* A stale pointer must not keep the old states alive. */
    *old = (Shard){0};
    if (explorer->inherited)
        space_drop_states(explorer->inherited);
    explorer->inherited = NULL;
}

/* Orders. */

static Key with_position(const Explorer *explorer, Key key)
{
    return key_of(explorer->positions.items[key_position(key)], key_ordinal(key));
}

static void fill_in_position(void *context, uint8_t *label)
{
    Key key;
    memcpy(&key, label, sizeof key);
    key = with_position(context, key);
    memcpy(label, &key, sizeof key);
}

static void await_order(Explorer *explorer)
{
    if (explorer->has_order)
        return;
    Post *post = &explorer->router.post;
    const uint8_t *cursor = post_await_letter(post, MEMBER_LEADER).bytes;
    bytes_read(&cursor, &explorer->order, sizeof explorer->order);
    explorer->positions.count = 0;
    for (size_t state = explorer->level_start; state < explorer->level_end; state++) {
        uint32_t position;
        bytes_read(&cursor, &position, sizeof position);
        PUSH_PLAIN(explorer->positions, position);
    }
    post_drop_letter(post, MEMBER_LEADER);
    explorer->has_order = true;
    if (explorer->order.regroups)
        regroup(explorer);
    else
        router_relabel(&explorer->router, fill_in_position, explorer);
}

/* Expanding. */

static void take_successor_state(void *context, const Arrival *arrival)
{
    Explorer *explorer = context;
    Key key;
    memcpy(&key, arrival->label, sizeof key);
    uint32_t state = shard_enter(&explorer->router.shard, arrival->state);
    if (state < explorer->level_end)
        return;
    size_t index = state - explorer->level_end;
    if (index == explorer->keys.count) {
        PUSH_PLAIN(explorer->keys, key);
    } else if (key < explorer->keys.items[index]) {
        explorer->keys.items[index] = key;
        shard_prefer(&explorer->router.shard, state, arrival->state);
    }
}

static bool is_at_limit(const Explorer *explorer)
{
    return explorer->depth >= explorer->tester->query->depth_limit;
}

/* A state at the depth limit is not expanded, but one successor shows that it is not final. */
static bool route_successor(void *context, const Successor *successor)
{
    Explorer *explorer = context;
    Router *router = &explorer->router;
    Key key = explorer->next_key++;
    if (is_at_limit(explorer))
        return true;
    router_send(router, router_pack(router, machine_value(router->machine, *successor->term)), &key, sizeof key);
    return false;
}

static void expand_level(Explorer *explorer)
{
    Router *router = &explorer->router;
    explorer->degrees.count = explorer->keys.count = 0;
    router_begin_round(router, take_successor_state, explorer);
    for (uint32_t index = 0; index < explorer->level_end - explorer->level_start; index++) {
        explorer->next_key = key_of(explorer->has_order ? explorer->positions.items[index] : index, 0);
        Term term = shard_term(&router->shard, (uint32_t)explorer->level_start + index);
        successors_of(&explorer->successors, term, route_successor, explorer);
        PUSH_PLAIN(explorer->degrees, key_of(index, key_ordinal(explorer->next_key)));
        if (router->post.has_full_batch)
            await_order(explorer);
        if (explorer->has_order)
            post_tend(&router->post);
        if (!key_ordinal(explorer->next_key))
            machine_poll(router->machine);
    }
    await_order(explorer);
    post_end_round(&router->post, 0);
    EACH (degree, explorer->degrees)
        explorer->degrees.items[degree_index] = with_position(explorer, degree);
}

/* Reporting. */

/* Adds those of some states that are solutions to the letter, and returns their number. */
static size_t write_solutions(Explorer *explorer, size_t first, Words keys, bool only_final)
{
    Shard *shard = &explorer->router.shard;
    Dictionary dictionary = {.slot_count = DICTIONARY_SLOTS_MOST};
    size_t count = 0;
    EACH (key, keys) {
        uint32_t state = (uint32_t)(first + key_index);
        if (only_final && key_ordinal(key))
            continue;
        if (shard->store->heap.next > shard->store->heap.limit)
            machine_poll(explorer->router.machine);
        if (!tester_accepts(explorer->tester, shard_term(shard, state)))
            continue;
        bytes_add(&explorer->letter, &key, sizeof key);
        transfer_write(&dictionary, shard->packer, shard->store, shard_state(shard, state), &explorer->letter);
        count++;
    }
    return count;
}

static void report(Explorer *explorer)
{
    Bytes *letter = &explorer->letter;
    Report report = {.expanded = explorer->degrees.count, .found = explorer->keys.count};
    bytes_extend(letter, sizeof report);
    bytes_add(letter, explorer->degrees.items, report.expanded * sizeof(Key));
    bytes_add(letter, explorer->keys.items, report.found * sizeof(Key));
    if (explorer->tester->query->reach == REACH_FINAL)
        report.solutions = write_solutions(explorer, explorer->level_start, explorer->degrees, true);
    else
        report.solutions = write_solutions(explorer, explorer->level_end, explorer->keys, false);
    memcpy(letter->items, &report, sizeof report);
    post_send_letter(&explorer->router.post, MEMBER_LEADER, letter);
}

void explorer_step(Explorer *explorer)
{
    explorer->has_order = false;
    if (explorer->order.pauses || is_at_limit(explorer))
        await_order(explorer);
    expand_level(explorer);
    report(explorer);
    explorer->depth++;
    explorer->level_start = explorer->level_end;
    explorer->level_end = explorer->router.shard.places.count;
}

/* New members. */

/* The target follows, and then the condition if there is one. */
typedef struct {
    Reach reach;
    size_t depth, depth_limit;
    bool has_condition;
} Welcome;

void explorer_write_welcome(const Explorer *explorer, Bytes *letter)
{
    const Query *query = explorer->tester->query;
    Exchange *exchange = explorer->router.post.exchange;
    Welcome welcome = {query->reach, explorer->depth, query->depth_limit, query->such_that};
    bytes_add(letter, &welcome, sizeof welcome);
    letter_add_term(letter, exchange, term_of_pattern(query->target));
    if (query->such_that)
        letter_add_term(letter, exchange, term_of_pattern(query->such_that));
}

void explorer_take_part(Machine *machine, Names *names, Exchange *exchange)
{
    Post post = {.exchange = exchange};
    const uint8_t *cursor = post_await_letter(&post, MEMBER_LEADER).bytes;
    Welcome welcome;
    bytes_read(&cursor, &welcome, sizeof welcome);
    Query query = {welcome.reach, SIZE_MAX, welcome.depth_limit, .slots.by_name = true};
    query.target = query_pattern(&machine->store, names, letter_read_term(&cursor, exchange), &query.slots);
    query.target_slot_count = query.slots.variables.count;
    if (welcome.has_condition)
        query.such_that = query_pattern(&machine->store, names, letter_read_term(&cursor, exchange), &query.slots);
    post_drop_letter(&post, MEMBER_LEADER);

    Tester tester = tester_of(machine, &query, &(SearchListener){0});
    Explorer explorer = explorer_of(&tester, NEW_ARRAY(Packer, 1), exchange, welcome.depth);
    explorer.router.post = post;
    for (;;)
        explorer_step(&explorer);
}
