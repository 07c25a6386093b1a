#include "tram/search/spread/shard.h"

#include "tram/theory/theory.h"

typedef struct {
    uint32_t state;
    uint16_t length;
    uint8_t bytes[];
} Record;

static const Record *record_of(const Shard *shard, uint32_t number)
{
    return records_at(&shard->records, shard->places.items[number]);
}

static bool has_bytes(const Record *record, Packed state)
{
    return record->length == state.length && memcmp(record->bytes, state.bytes, state.length) == 0;
}

static uint32_t add_record(Shard *shard, uint32_t number, Packed state)
{
    size_t size = offsetof(Record, bytes) + state.length;
    uint32_t place = records_make_room(&shard->records, size + NUMBER_ROOM);
    Record *record = records_at(&shard->records, place);
    record->state = number;
    record->length = (uint16_t)state.length;
    memcpy(record->bytes, state.bytes, state.length);
    records_add(&shard->records, size);
    index_add(&shard->index, state.hash, place);
    return place;
}

uint32_t shard_enter(Shard *shard, Packed state)
{
    IndexProbe probe = index_probe(&shard->index, state.hash);
    for (uint32_t place; index_next(&probe, &place);) {
        const Record *record = records_at(&shard->records, place);
        if (has_bytes(record, state) || term_equal(shard->store, shard_term(shard, record->state),
                                                   unpack(shard->packer, shard->store, state.bytes)))
            return record->state;
    }
    uint32_t number = (uint32_t)shard->places.count;
    PUSH_PLAIN(shard->places, add_record(shard, number, state));
    return number;
}

void shard_prefer(Shard *shard, uint32_t number, Packed state)
{
    if (has_bytes(record_of(shard, number), state))
        return;
    index_remove(&shard->index, state.hash, shard->places.items[number]);
    shard->places.items[number] = add_record(shard, number, state);
}

Packed shard_state(const Shard *shard, uint32_t number)
{
    const Record *record = record_of(shard, number);
    return (Packed){record->bytes, .length = record->length};
}

Term shard_term(const Shard *shard, uint32_t number)
{
    return unpack(shard->packer, shard->store, record_of(shard, number)->bytes);
}

void shard_prefetch_slot(const Shard *shard, uint64_t hash)
{
    if (shard->index.count)
        __builtin_prefetch(&shard->index.slots[index_probe(&shard->index, hash).place]);
}

void shard_prefetch_record(const Shard *shard, uint64_t hash)
{
    IndexProbe probe = index_probe(&shard->index, hash);
    uint32_t place;
    if (!index_next(&probe, &place))
        return;
    /* A record often lies across two lines of the cache. */
    const char *record = records_at(&shard->records, place);
    __builtin_prefetch(record);
    __builtin_prefetch(record + 40);
}
