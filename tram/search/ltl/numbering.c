#include "tram/search/ltl/numbering.h"

#include "tram/support/stack.h"

void *enlarge_plain(const void *items, size_t *capacity, size_t item_size)
{
    size_t larger = *capacity ? 2 * *capacity : 16;
    if (larger >= NUMBER_NONE)
        fault_raise(FAULT_MEMORY);
    void *copy = allocate_bytes(larger * item_size);
    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = larger;
    return copy;
}

uint32_t *numbers_unset(size_t count)
{
    return memset(allocate_bytes(count * sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

static bool has_key(const Numbering *numbering, uint32_t number, const uint64_t *key)
{
    const uint64_t *stored = numbering_key(numbering, number);
    for (size_t i = 0; i < numbering->width; i++)
        if (stored[i] != key[i])
            return false;
    return true;
}

/* The slot that has the key's number, or else the empty one that is to have it. */
static uint32_t *find_slot(const Numbering *numbering, const uint64_t *key)
{
    /* Knuth's multiplicative hash, folded so that the low bits depend on all the others. */
    uint64_t hash = 0;
    for (size_t i = 0; i < numbering->width; i++) {
        hash = (hash ^ key[i] ^ key[i] >> 32) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    size_t mask = 2 * numbering->capacity - 1, index = hash & mask;
    while (numbering->slots[index] != NUMBER_NONE && !has_key(numbering, numbering->slots[index], key))
        index = (index + 1) & mask;
    return &numbering->slots[index];
}

static void grow(Numbering *numbering)
{
    numbering->keys = enlarge_plain(numbering->keys, &numbering->capacity, numbering->width * sizeof(uint64_t));
    numbering->slots = numbers_unset(2 * numbering->capacity);
    for (uint32_t number = 0; number < numbering->count; number++)
        *find_slot(numbering, numbering_key(numbering, number)) = number;
}

uint32_t numbering_enter(Numbering *numbering, const uint64_t *key)
{
    if (numbering->count == numbering->capacity)
        grow(numbering);
    uint32_t *slot = find_slot(numbering, key);
    if (*slot == NUMBER_NONE) {
        memcpy(numbering->keys + numbering->count * numbering->width, key, numbering->width * sizeof *key);
        *slot = (uint32_t)numbering->count++;
    }
    return *slot;
}
