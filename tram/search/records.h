/* Records: runs of bytes that are only ever added to, in pages that the collector does not scan.
 *
 * The place of a record is its page and its offset there, in 32 bits. So there are 32 GB of them at most.
 *
 * Invariant: a record never moves. */
#pragma once
#include "tram/support/memory.h"

enum { RECORD_ALIGNMENT = 8, RECORD_OFFSET_BITS = 17 };

/* A zeroed Records is empty. */
typedef struct {
    VECTOR(uint8_t *) pages;
    size_t used, size; /* in bytes, of the last */
} Records;

/* Returns the place of the next record, which will have that many bytes at most. */
uint32_t records_make_room(Records *records, size_t size);

/* That record has been written, and has this size. It raises no fault. */
static inline void records_add(Records *records, size_t size)
{
    records->used += (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

static inline void *records_at(const Records *records, uint32_t place)
{
    size_t offset = place & ((1U << RECORD_OFFSET_BITS) - 1);
    return records->pages.items[place >> RECORD_OFFSET_BITS] + offset * RECORD_ALIGNMENT;
}
