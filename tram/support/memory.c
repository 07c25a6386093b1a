#include "tram/support/memory.h"

#include "tram/support/collector.h"

#include <string.h>

void *allocate(size_t size)
{
    return collector_allocate(size, BLOCK_POINTERS);
}

void *allocate_bytes(size_t size)
{
    return collector_allocate(size, BLOCK_BYTES);
}

void *duplicate(const void *block, size_t size)
{
    void *copy = allocate(size);
    return size ? memcpy(copy, block, size) : copy;
}

void *enlarge(const void *items, size_t *capacity, size_t item_size)
{
    /* An array of large items, such as the drafts of one statement, seldom gets a second. */
    size_t larger = *capacity ? 2 * *capacity : item_size > 128 ? 1 : 4;
    void *copy = allocate(larger * item_size);
    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = larger;
    return copy;
}
