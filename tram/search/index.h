/* Indexes: hash tables that hold only numbers, so that the collector does not scan them.
 *
 * A slot has the high half of a hash, and a value that tells the owner where to find the key. So a probe gives only
 * candidates, which the owner must compare. The home of a slot is the top bits of its hash, so a table grows in one
 * pass from left to right, without a look at the keys. */
#pragma once
#include "tram/support/memory.h"

typedef struct {
    uint32_t tag; /* 0 if the slot is empty */
    uint32_t value;
} IndexSlot;

/* A zeroed Index is empty. */
typedef struct {
    IndexSlot *slots;
    size_t count, capacity;
} Index;

typedef struct {
    const Index *index;
    uint32_t tag;
    size_t place;
} IndexProbe;

static inline size_t index_home(const Index *index, uint32_t tag)
{
    return tag * index->capacity >> 32;
}

static inline IndexProbe index_probe(const Index *index, uint64_t hash)
{
    uint32_t tag = (uint32_t)(hash >> 32) | 1;
    return (IndexProbe){index, tag, index_home(index, tag)};
}

/* Moves to the next value that may have been added with the hash. False if there is none. */
static inline bool index_next(IndexProbe *probe, uint32_t *value)
{
    const Index *index = probe->index;
    while (index->count && index->slots[probe->place].tag) {
        IndexSlot slot = index->slots[probe->place];
        probe->place = (probe->place + 1) & (index->capacity - 1);
        if (slot.tag == probe->tag) {
            *value = slot.value;
            return true;
        }
    }
    return false;
}

/* If it raises a fault, the index is as it was. */
void index_add(Index *index, uint64_t hash, uint32_t value);
/* The value must have been added with that hash. */
void index_remove(Index *index, uint64_t hash, uint32_t value);
