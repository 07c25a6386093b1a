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
    Entry entry = shard_enter(&explorer->router.shard, arrival->state);
    if (!arrival->label_size)
        return;
    Key key;
    memcpy(&key, arrival->label, sizeof key);
    PUSH_PLAIN(explorer->positions, key_position(key));
    PUSH_PLAIN(explorer->places, entry.place);
}

/* `key` has the position of a state of this level, and is NULL for an older one. */
static void move_state(Explorer *explorer, const Shard *old, uint32_t place, const Key *key)
{
    Router *router = &explorer->router;
    router_pack(router, explorer->inherited ? space_term(explorer->inherited, place) : shard_term(old, place));
    router_send(router, key, key ? sizeof *key : 0);
    machine_poll(router->machine);
    post_tend(&router->post);
}

static void move_older_states(Explorer *explorer, const Shard *old, size_t count)
{
    for (uint32_t state = 0; explorer->inherited && state < count; state++)
        move_state(explorer, old, state, NULL);
    for (size_t i = 0; i < old->index.capacity; i++) {
        IndexSlot slot = old->index.slots[i];
        if (slot.tag && shard_number(old, slot.value) < count)
            move_state(explorer, old, slot.value, NULL);
    }
}

static void regroup(Explorer *explorer)
{
    Router *router = &explorer->router;
    Shard *old = duplicate(&router->shard, sizeof *old);
    Numbers places = explorer->places, positions = explorer->positions;
    explorer->places = explorer->positions = (Numbers){0};
    router_regroup(router, explorer->order.first_owner, explorer->order.members);

    router_begin_round(router, take_moved, explorer);
    move_older_states(explorer, old, explorer->level_end - places.count);
    post_end_round(&router->post, 0);
    router_begin_round(router, take_moved, explorer);
    EACH (place, places)
        move_state(explorer, old, place, &(Key){key_of(positions.items[place_index], 0)});
    post_end_round(&router->post, 0);
    explorer->level_end = shard_count(&router->shard);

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
    for (size_t i = 0; i < explorer->places.count; i++) {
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
    Entry entry = shard_enter(&explorer->router.shard, arrival->state);
    if (entry.number < explorer->level_end)
        return;
    size_t index = entry.number - explorer->level_end;
    if (index == explorer->keys.count) {
        PUSH_PLAIN(explorer->keys, key);
        PUSH_PLAIN(explorer->next_places, entry.place);
    } else if (key < explorer->keys.items[index]) {
        explorer->keys.items[index] = key;
        explorer->next_places.items[index] = shard_prefer(&explorer->router.shard, entry, arrival->state);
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
    router_pack(router, machine_value(router->machine, *successor->term));
    router_send(router, &key, sizeof key);
    return false;
}

static void expand_level(Explorer *explorer)
{
    Router *router = &explorer->router;
    explorer->degrees.count = explorer->keys.count = explorer->next_places.count = 0;
    router_begin_round(router, take_successor_state, explorer);
    for (uint32_t index = 0; index < explorer->places.count; index++) {
        explorer->next_key = key_of(explorer->has_order ? explorer->positions.items[index] : index, 0);
        Term term = shard_term(&router->shard, explorer->places.items[index]);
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
static size_t write_solutions(Explorer *explorer, Numbers places, Words keys, bool only_final)
{
    Shard *shard = &explorer->router.shard;
    SendingDictionary dictionary = {.slot_count = DICTIONARY_SLOTS_MOST};
    size_t count = 0;
    EACH (key, keys) {
        uint32_t place = places.items[key_index];
        if (only_final && key_ordinal(key))
            continue;
        if (shard->store->heap.next > shard->store->heap.limit)
            machine_poll(explorer->router.machine);
        if (!tester_accepts(explorer->tester, shard_term(shard, place)))
            continue;
        bytes_add(&explorer->letter, &key, sizeof key);
        router_pack(&explorer->router, shard_term(shard, place));
        transfer_write(&dictionary, shard->packer, shard->store, &explorer->letter);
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
        report.solutions = write_solutions(explorer, explorer->places, explorer->degrees, true);
    else
        report.solutions = write_solutions(explorer, explorer->next_places, explorer->keys, false);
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
    explorer->level_end = shard_count(&explorer->router.shard);
    Numbers spare = explorer->places;
    explorer->places = explorer->next_places;
    explorer->next_places = spare;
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
