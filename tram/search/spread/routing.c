#include "tram/search/spread/routing.h"

#include "tram/machine/state.h"
#include "tram/search/spread/muster.h"

/* In a batch, it comes before a label and a state. A member's own states are as it packed them. */
typedef struct {
    uint32_t high_hash, label_size, state_size;
} Heading;

/* So many states are looked up together, so that their waits for memory overlap. */
enum { STATES_AT_ONCE = 32 };
/* Of the dictionaries by which one member sends. */
enum { SLOTS_IN_ALL = 1 << 19, SLOTS_LEAST = 256 };

Router router_of(Machine *machine, Packer *packer, Exchange *exchange)
{
    return (Router){machine, .post.exchange = exchange, .shard = {&machine->store, .packer = packer}};
}

void router_regroup(Router *router, Member first_owner, Member count)
{
    post_resize(&router->post, count);
    router->shard = (Shard){router->shard.store, .packer = router->shard.packer};
    router->first_owner = first_owner;
    size_t slot_count = DICTIONARY_SLOTS_MOST;
    while (slot_count > SLOTS_LEAST && slot_count * count > SLOTS_IN_ALL)
        slot_count /= 2;
    router->links = NEW_ARRAY(Link, count);
    for (Member member = 0; member < count; member++)
        router->links[member].sent.slot_count = slot_count;
}

static Heading heading_at(const uint8_t *item)
{
    Heading heading;
    memcpy(&heading, item, sizeof heading);
    return heading;
}

static size_t item_size(Heading heading)
{
    return sizeof heading + heading.label_size + heading.state_size;
}

static uint64_t hash_of(Heading heading)
{
    return (uint64_t)heading.high_hash << 32;
}

/* Sending. */

void router_pack(Router *router, Term term)
{
    if (!pack(router->shard.packer, router->shard.store, term))
        muster_give_up(router->machine);
}

/* An index reads the high half of a hash, so the low half names the owner. */
static Member owner_of(const Router *router, uint64_t hash)
{
    return router->first_owner + (Member)((hash & UINT32_MAX) * (router->post.count - router->first_owner) >> 32);
}

void router_send(Router *router, const void *label, size_t label_size)
{
    Packer *packer = router->shard.packer;
    Member owner = owner_of(router, packer->hash);
    Bytes *batch = post_batch(&router->post, owner);
    size_t start = batch->count;
    uint8_t *item = bytes_extend(batch, sizeof(Heading) + label_size);
    for (size_t done = 0; done < label_size; done += sizeof(uint64_t))
        memcpy(item + sizeof(Heading) + done, (const uint8_t *)label + done, sizeof(uint64_t));
    size_t state_start = batch->count;
    if (owner == router->post.self) {
        RESERVE_PLAIN(*batch, packer->length + NUMBER_ROOM);
        bytes_add(batch, packer->bytes, packer->length);
    } else {
        transfer_write(&router->links[owner].sent, packer, router->shard.store, batch);
    }
    Heading heading = {(uint32_t)(packer->hash >> 32), (uint32_t)label_size, (uint32_t)(batch->count - state_start)};
    memcpy(batch->items + start, &heading, sizeof heading);
}

void router_relabel(Router *router, void (*change)(void *context, uint8_t *label), void *context)
{
    for (Member owner = 0; owner < router->post.count; owner++) {
        const Bytes *batch = post_batch(&router->post, owner);
        for (size_t done = 0; done < batch->count; done += item_size(heading_at(batch->items + done)))
            change(context, batch->items + done + sizeof(Heading));
    }
}

/* Receiving. */

static void take_item(Router *router, Member from, const uint8_t *item)
{
    Heading heading = heading_at(item);
    Arrival arrival = {from, .label = item + sizeof heading, .label_size = heading.label_size};
    const uint8_t *state = arrival.label + arrival.label_size;
    if (from == router->post.self)
        arrival.state = (Packed){state, .length = heading.state_size};
    else
        arrival.state = transfer_read(&router->links[from].received, router->shard.packer, router->shard.store, &state);
    arrival.state.hash = hash_of(heading);
    router->take(router->context, &arrival);
}

static void take_batch(void *context, Member from, const uint8_t *bytes, size_t length)
{
    Router *router = context;
    for (const uint8_t *next = bytes; next < bytes + length;) {
        const uint8_t *items[STATES_AT_ONCE];
        size_t count = 0;
        for (; count < STATES_AT_ONCE && next < bytes + length; next += item_size(heading_at(next))) {
            items[count++] = next;
            shard_prefetch_slot(&router->shard, hash_of(heading_at(next)));
        }
        for (size_t i = 0; i < count; i++)
            shard_prefetch_record(&router->shard, hash_of(heading_at(items[i])));
        for (size_t i = 0; i < count; i++)
            take_item(router, from, items[i]);
        machine_poll(router->machine);
    }
}

void router_begin_round(Router *router, TakeArrival *take, void *context)
{
    router->take = take;
    router->context = context;
    post_begin_round(&router->post, take_batch, router);
}
