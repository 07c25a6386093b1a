/* Counts what one engine holds in a heap that several share, by a conservative walk from its roots.
 *
 * A stray word may point into another engine's terms. So the walk leaves out the C stack, where earlier calls have left
 * many, and an engine that seems to hold too much is counted again, less all that the others reach. */
#include "tram/support/collector.h"
#include "tram/support/pages.h"

#include <gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdint.h>

enum { GRANULE = 16 };

typedef struct {
    size_t most, bytes;
    uint8_t *seen; /* a bit for each granule from the heap's lowest address on */
    void **pending;
    size_t pending_count;
} Census;

static bool is_block(void *word)
{
    return word >= GC_least_plausible_heap_addr && word < GC_greatest_plausible_heap_addr && GC_base(word) == word;
}

static size_t granule_of(const void *address)
{
    return ((uintptr_t)address - (uintptr_t)GC_least_plausible_heap_addr) / GRANULE;
}

__attribute__((no_sanitize("address"))) static void visit(void *context, void *const *word, void *const *end)
{
    Census *census = context;
    for (; word < end && census->bytes <= census->most; word++) {
        void *block = *word;
        size_t granule = granule_of(block), size;
        if (!is_block(block) || census->seen[granule / 8] >> granule % 8 & 1)
            continue;
        census->seen[granule / 8] |= (uint8_t)(1 << granule % 8);
        if (GC_get_kind_and_size(block, &size) != GC_I_PTRFREE)
            census->pending[census->pending_count++] = block;
        census->bytes += size;
    }
}

/* The bytes that no earlier walk has seen. It stops soon after `most`. */
static size_t walk(Census *census, bool own, size_t most)
{
    census->most = most;
    census->bytes = census->pending_count = 0;
    stack_visit_roots(own, visit, census);
    while (census->pending_count && census->bytes <= most) {
        void *const *block = census->pending[--census->pending_count];
        visit(census, block, block + GC_size(block) / sizeof *block);
    }
    return census->bytes;
}

/* Takes the share, and leaves the count in its place. */
static void *count(void *context)
{
    size_t *bytes = context, share = *bytes;
    size_t seen_size = granule_of(GC_greatest_plausible_heap_addr) / 8 + 1;
    size_t pending_size = (GC_get_heap_size() / GRANULE + 1) * sizeof(void *);
    Census census = {.seen = reserve_pages(seen_size), .pending = reserve_pages(pending_size)};
    *bytes = census.seen && census.pending ? walk(&census, true, share) : 0;
    if (*bytes > share) {
        discard_pages(census.seen, seen_size);
        walk(&census, false, SIZE_MAX);
        *bytes = walk(&census, true, share);
    }
    release_pages(census.seen, seen_size);
    release_pages(census.pending, pending_size);
    return NULL;
}

void collector_check_share(size_t share, size_t *next_census)
{
    /* An engine that has the heap to itself is held to its share by the collector. */
    if (GC_get_heap_size() <= share || GC_get_total_bytes() < *next_census)
        return;
    size_t bytes = share;
    GC_call_with_alloc_lock(count, &bytes);
    if (bytes > share)
        fault_raise(FAULT_MEMORY);
    size_t room = share - bytes;
    *next_census = GC_get_total_bytes() + (room > share / 4 ? room : share / 4);
}
