/* Shards: the packed states that one member owns, numbered from 0 as they came. A state is asked for by its place.
 *
 * Invariant: a hash alone never decides that a state is known. */
#pragma once
#include "tram/search/packing.h"
#include "tram/search/plain.h"
#include "tram/search/records.h"

/* One with only its store and packer set is empty. */
typedef struct {
    Store *store;
    Packer *packer;
    Records records;
    Index index;
} Shard;

typedef struct {
    uint32_t number, place;
} Entry;

/* Adds the state if it is new, with the next number. Only the high half of its hash is read. */
Entry shard_enter(Shard *shard, Packed state);
/* Keeps these bytes for a state that is known, if it has others, and returns its place. Equal terms may differ in a
 * stale sort. */
uint32_t shard_prefer(Shard *shard, Entry entry, Packed state);
uint32_t shard_number(const Shard *shard, uint32_t place);
const uint8_t *shard_bytes(const Shard *shard, uint32_t place);
Term shard_term(const Shard *shard, uint32_t place);

static inline size_t shard_count(const Shard *shard)
{
    return shard->index.count;
}

/* To enter a state waits for memory twice. These two start each fetch early, and are called in this order. */
void shard_prefetch_slot(const Shard *shard, uint64_t hash);
void shard_prefetch_record(const Shard *shard, uint64_t hash);
