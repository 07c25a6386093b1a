/* Regrouping: gives every state to its owner, when the members have changed or a checkpoint is resumed. */
#include "tram/search/spread/explorer.h"

#include "tram/machine/state.h"
#include "tram/search/spread/muster.h"

/* A state of the current level has its position for a label, and an older one has none. */
static void take_moved(void *context, const Arrival *arrival)
{
    Explorer *explorer = context;
    Entry entry = shard_enter(&explorer->router.shard, arrival->state);
    if (!arrival->label_size)
        return;
    uint64_t position;
    memcpy(&position, arrival->label, sizeof position);
    PUSH_PLAIN(explorer->positions, (uint32_t)position);
    PUSH_PLAIN(explorer->states, (StoredState){entry.place, (uint32_t)arrival->state.length});
}

static void move_state(void *context, size_t depth, uint32_t position, Term term)
{
    Explorer *explorer = context;
    Router *router = &explorer->router;
    router_pack(router, term);
    router_send(router, &(uint64_t){position}, depth == explorer->depth ? sizeof(uint64_t) : 0);
    machine_poll(router->machine);
    post_tend(&router->post);
}

/* No archive has the older ones yet. Their owners will add the rest. */
static void move_inherited(Explorer *explorer)
{
    const Space *space = explorer->inherited;
    Packer *packer = explorer->router.shard.packer;
    for (size_t state = 0; state < explorer->level_end; state++) {
        if (explorer->order.archives) {
            router_pack(&explorer->router, space_term(space, state));
            archive_add(&explorer->archive, 0, 0, (Packed){packer->bytes, .length = packer->length});
        }
        move_state(explorer, 0, 0, space_term(space, state));
    }
    for (size_t state = explorer->level_end; state < space->states.count; state++)
        move_state(explorer, explorer->depth, (uint32_t)(state - explorer->level_end), space_term(space, state));
}

static void move_own(Explorer *explorer, const Shard *old, StoredStates states, Numbers positions)
{
    for (size_t i = 0; i < old->index.capacity; i++) {
        IndexSlot slot = old->index.slots[i];
        if (slot.tag && shard_number(old, slot.value) < explorer->level_end - states.count)
            move_state(explorer, 0, 0, shard_term(old, slot.value));
    }
    EACH (state, states)
        move_state(explorer, explorer->depth, positions.items[state_index], shard_term(old, state.place));
}

/* The leader has checked the archives, so one that cannot be read has only just gone, or is out of this host's reach.
 */
static void move_archived(Explorer *explorer)
{
    Router *router = &explorer->router;
    for (size_t i = router->post.self; i < explorer->resumed.count; i += router->post.count)
        if (!archive_read(explorer->archive.log.stem, explorer->resumed.items[i], router->shard.packer,
                          router->shard.store, move_state, explorer))
            muster_give_up(router->machine);
}

void explorer_regroup(Explorer *explorer)
{
    Router *router = &explorer->router;
    Shard *old = duplicate(&router->shard, sizeof *old);
    StoredStates states = explorer->states;
    Numbers positions = explorer->positions;
    explorer->states = (StoredStates){0};
    explorer->positions = (Numbers){0};
    router_regroup(router, explorer->order.first_owner, explorer->order.members);

    router_begin_round(router, take_moved, explorer);
    if (explorer->order.resumes)
        move_archived(explorer);
    else if (explorer->inherited)
        move_inherited(explorer);
    else
        move_own(explorer, old, states, positions);
    post_end_round(&router->post, 0);
    explorer->level_end = shard_count(&router->shard);

    /* A stale pointer must not keep the old states alive. */
    *old = (Shard){0};
    if (explorer->inherited)
        space_drop_states(explorer->inherited);
    explorer->inherited = NULL;
}
