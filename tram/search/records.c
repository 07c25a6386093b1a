#include "tram/search/records.h"

#include "tram/support/stack.h"

enum { PAGE_LEAST = 128, PAGE_MOST = RECORD_ALIGNMENT << RECORD_OFFSET_BITS };

/* Each page is twice the last, since most searches are tiny. */
uint32_t records_make_room(Records *records, size_t size)
{
    if (records->used + size > records->size) {
        size_t page_size = 2 * records->size + size + PAGE_LEAST;
        page_size = page_size < PAGE_MOST ? page_size : PAGE_MOST;
        if (records->pages.count >> (32 - RECORD_OFFSET_BITS))
            fault_raise(FAULT_MEMORY);
        PUSH(records->pages, allocate_bytes(page_size));
        records->size = page_size;
        records->used = 0;
    }
    return (uint32_t)((records->pages.count - 1) << RECORD_OFFSET_BITS | records->used / RECORD_ALIGNMENT);
}
