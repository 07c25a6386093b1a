#include "tram/search/spread/explorer.h"

#include "tram/machine/state.h"

Explorer explorer_of(Tester *tester, Packer *packer, Exchange *exchange, size_t depth)
{
    return (Explorer){router_of(tester->machine, packer, exchange),
                      tester,
                      .successors = {tester->machine, .parts = &packer->parts},
                      .depth = depth,
                      .order.pauses = true,
                      .archive = {.packer = packer, .store = &tester->machine->store}};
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

/* No member goes on before all have synced, or it would send what the others cannot yet take. */
static void archive_level(Explorer *explorer)
{
    Router *router = &explorer->router;
    for (size_t i = 0; !explorer->order.resumes && i < explorer->states.count; i++) {
        StoredState state = explorer->states.items[i];
        archive_add(&explorer->archive, explorer->depth, explorer->positions.items[i],
                    (Packed){shard_bytes(&router->shard, state.place), .length = state.length});
    }
    if (!explorer->order.saves)
        return;
    archive_sync(&explorer->archive);
    Log log = explorer->archive.log;
    log.stem = NULL;
    bytes_add(&explorer->letter, &log, sizeof log);
    post_send_letter(&router->post, MEMBER_LEADER, &explorer->letter);
    post_sum(&router->post, 0);
}

void explorer_await_order(Explorer *explorer)
{
    if (explorer->has_order)
        return;
    Post *post = &explorer->router.post;
    const uint8_t *cursor = post_await_letter(post, MEMBER_LEADER).bytes;
    bytes_read(&cursor, &explorer->order, sizeof explorer->order);
    explorer->positions.count = 0;
    for (size_t i = 0; i < explorer->states.count; i++) {
        uint32_t position;
        bytes_read(&cursor, &position, sizeof position);
        PUSH_PLAIN(explorer->positions, position);
    }
    post_drop_letter(post, MEMBER_LEADER);
    explorer->has_order = true;
    if (explorer->order.regroups)
        explorer_regroup(explorer);
    else
        router_relabel(&explorer->router, fill_in_position, explorer);
    if (explorer->order.archives)
        archive_level(explorer);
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
    uint32_t length = (uint32_t)arrival->state.length;
    if (index == explorer->keys.count) {
        PUSH_PLAIN(explorer->keys, key);
        PUSH_PLAIN(explorer->next_states, (StoredState){entry.place, length});
    } else if (key < explorer->keys.items[index]) {
        explorer->keys.items[index] = key;
        explorer->next_states.items[index] =
            (StoredState){shard_prefer(&explorer->router.shard, entry, arrival->state), length};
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
    explorer->degrees.count = explorer->keys.count = explorer->next_states.count = 0;
    router_begin_round(router, take_successor_state, explorer);
    for (uint32_t index = 0; index < explorer->states.count; index++) {
        explorer->next_key = key_of(explorer->has_order ? explorer->positions.items[index] : index, 0);
        Term term = shard_term(&router->shard, explorer->states.items[index].place);
        successors_of(&explorer->successors, term, route_successor, explorer);
        PUSH_PLAIN(explorer->degrees, key_of(index, key_ordinal(explorer->next_key)));
        if (router->post.has_full_batch)
            explorer_await_order(explorer);
        if (explorer->has_order)
            post_tend(&router->post);
        if (!key_ordinal(explorer->next_key))
            machine_poll(router->machine);
    }
    explorer_await_order(explorer);
    post_end_round(&router->post, 0);
    EACH (degree, explorer->degrees)
        explorer->degrees.items[degree_index] = with_position(explorer, degree);
}

/* Reporting. */

/* Adds those of some states that are solutions to the letter, and returns their number. */
static size_t write_solutions(Explorer *explorer, StoredStates states, Words keys, bool only_final)
{
    Shard *shard = &explorer->router.shard;
    SendingDictionary dictionary = {.slot_count = DICTIONARY_SLOTS_MOST};
    size_t count = 0;
    EACH (key, keys) {
        uint32_t place = states.items[key_index].place;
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
        report.solutions = write_solutions(explorer, explorer->states, explorer->degrees, true);
    else
        report.solutions = write_solutions(explorer, explorer->next_states, explorer->keys, false);
    memcpy(letter->items, &report, sizeof report);
    post_send_letter(&explorer->router.post, MEMBER_LEADER, letter);
}

void explorer_step(Explorer *explorer)
{
    if (explorer->order.pauses || is_at_limit(explorer))
        explorer_await_order(explorer);
    expand_level(explorer);
    report(explorer);
    explorer->depth++;
    explorer->has_order = false;
    explorer->level_end = shard_count(&explorer->router.shard);
    StoredStates spare = explorer->states;
    explorer->states = explorer->next_states;
    explorer->next_states = spare;
}
