#include "tram/search/spread/shard.h"

#include "tram/theory/theory.h"

typedef struct {
    uint32_t state;
    uint8_t bytes[];
} Record;

static const Record *record_of(const Shard *shard, uint32_t place)
{
    return records_at(&shard->records, place);
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* No packed state begins with another, so a record needs no length: a shorter one differs before it ends. */
static bool has_bytes(const Record *record, Packed state)
{
    size_t done = 0;
    for (; done + sizeof(uint64_t) < state.length; done += sizeof(uint64_t))
        if (word_at(record->bytes + done) != word_at(state.bytes + done))
            return false;
    uint64_t differences = word_at(record->bytes + done) ^ word_at(state.bytes + done);
    return !(differences << 8 * (done + sizeof(uint64_t) - state.length));
}

static uint32_t add_record(Shard *shard, uint32_t number, Packed state)
{
    size_t size = offsetof(Record, bytes) + state.length;
    uint32_t place = records_make_room(&shard->records, size + NUMBER_ROOM);
    Record *record = records_at(&shard->records, place);
    record->state = number;
    memcpy(record->bytes, state.bytes, state.length);
    records_add(&shard->records, size);
    index_add(&shard->index, state.hash, place);
    return place;
}

Entry shard_enter(Shard *shard, Packed state)
{
    IndexProbe probe = index_probe(&shard->index, state.hash);
    for (uint32_t place; index_next(&probe, &place);) {
        const Record *record = record_of(shard, place);
        if (has_bytes(record, state) ||
            term_equal(shard->store, shard_term(shard, place), unpack(shard->packer, shard->store, state.bytes)))
            return (Entry){record->state, place};
    }
    uint32_t number = (uint32_t)shard_count(shard);
    return (Entry){number, add_record(shard, number, state)};
}

uint32_t shard_prefer(Shard *shard, Entry entry, Packed state)
{
    if (has_bytes(record_of(shard, entry.place), state))
        return entry.place;
    index_remove(&shard->index, state.hash, entry.place);
    return add_record(shard, entry.number, state);
}

uint32_t shard_number(const Shard *shard, uint32_t place)
{
    return record_of(shard, place)->state;
}

const uint8_t *shard_bytes(const Shard *shard, uint32_t place)
{
    return record_of(shard, place)->bytes;
}

Term shard_term(const Shard *shard, uint32_t place)
{
    return unpack(shard->packer, shard->store, shard_bytes(shard, place));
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
    __builtin_prefetch(record + 32);
}
