/* Shards: the packed states that one member owns, numbered from 0 as they came.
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
    Numbers places; /* by state */
    Index index;
} Shard;

/* The state's number, which is the next one if it is new. Only the high half of its hash is read. */
uint32_t shard_enter(Shard *shard, Packed state);
/* Keeps these bytes for a state that is known, if it has others. Equal terms may differ in a stale sort. */
void shard_prefer(Shard *shard, uint32_t number, Packed state);
/* Its hash is not known. */
Packed shard_state(const Shard *shard, uint32_t number);
Term shard_term(const Shard *shard, uint32_t number);

/* To enter a state waits for memory twice. These two start each fetch early, and are called in this order. */
void shard_prefetch_slot(const Shard *shard, uint64_t hash);
void shard_prefetch_record(const Shard *shard, uint64_t hash);
