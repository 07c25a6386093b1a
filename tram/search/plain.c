#include "tram/search/plain.h"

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
