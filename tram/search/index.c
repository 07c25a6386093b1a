#include "tram/search/index.h"

#include "tram/support/pages.h"
#include "tram/support/stack.h"

#include <assert.h>
#include <string.h>

enum { CAPACITY_LEAST = 16 };

static void enter(Index *index, IndexSlot slot)
{
    size_t place = index_home(index, slot.tag);
    while (index->slots[place].tag)
        place = (place + 1) & (index->capacity - 1);
    index->slots[place] = slot;
    index->count++;
}

static void grow(Index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : CAPACITY_LEAST, size = capacity * sizeof(IndexSlot);
    if (capacity > (size_t)1 << 32)
        fault_raise(FAULT_MEMORY);
    Index larger = {allocate_bytes(size), .capacity = capacity};
    if (size >= 2 * (size_t)HUGE_PAGE)
        advise_huge_pages((char *)larger.slots, size);
    memset(larger.slots, 0, size);
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].tag)
            enter(&larger, index->slots[i]);
    *index = larger;
}

void index_add(Index *index, uint64_t hash, uint32_t value)
{
    if (3 * index->count >= 2 * index->capacity)
        grow(index);
    enter(index, (IndexSlot){index_probe(index, hash).tag, value});
}

/* An empty slot would hide those that follow it, so they are entered again. */
void index_remove(Index *index, uint64_t hash, uint32_t value)
{
    size_t mask = index->capacity - 1, place = index_probe(index, hash).place;
    for (; index->slots[place].value != value; place = (place + 1) & mask)
        assert(index->slots[place].tag);
    for (bool first = true; index->slots[place].tag; place = (place + 1) & mask, first = false) {
        IndexSlot slot = index->slots[place];
        index->slots[place].tag = 0;
        index->count--;
        if (!first)
            enter(index, slot);
    }
}
