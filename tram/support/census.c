/* Counts what one engine holds in a heap that several share, by a conservative walk from its roots. */
#include "tram/support/collector.h"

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

static void visit(void *context, void *const *word, void *const *end) __attribute__((no_sanitize("address")));

static void visit(void *context, void *const *word, void *const *end)
{
    Census *census = context;
    for (; word < end && census->bytes <= census->most; word++) {
        char *block =
            *word >= GC_least_plausible_heap_addr && *word < GC_greatest_plausible_heap_addr ? GC_base(*word) : NULL;
        size_t granule = block ? (size_t)(block - (char *)GC_least_plausible_heap_addr) / GRANULE : 0, size;
        if (!block || census->seen[granule / 8] >> granule % 8 & 1)
            continue;
        census->seen[granule / 8] |= (uint8_t)(1 << granule % 8);
        if (GC_get_kind_and_size(block, &size) != GC_I_PTRFREE)
            census->pending[census->pending_count++] = block;
        census->bytes += size;
    }
}

static void walk(Census *census)
{
    stack_visit_roots(visit, census);
    while (census->pending_count && census->bytes <= census->most) {
        void *const *block = census->pending[--census->pending_count];
        visit(census, block, block + GC_size(block) / sizeof *block);
    }
}

static void *count(void *context)
{
    Census *census = context;
    size_t seen_size =
        (size_t)((char *)GC_greatest_plausible_heap_addr - (char *)GC_least_plausible_heap_addr) / GRANULE / 8 + 1;
    size_t pending_size = (census->most / GRANULE + 1) * sizeof(void *);
    census->seen = reserve_pages(seen_size);
    census->pending = reserve_pages(pending_size);
    if (census->seen && census->pending)
        walk(census);
    release_pages(census->seen, seen_size);
    release_pages(census->pending, pending_size);
    return NULL;
}

void collector_check_share(size_t share, size_t *next_census)
{
    /* An engine that has the heap to itself is held to its share by the collector. */
    if (GC_get_heap_size() <= share || GC_get_total_bytes() < *next_census)
        return;
    Census census = {.most = share};
    GC_call_with_alloc_lock(count, &census);
    if (census.bytes > share)
        fault_raise(FAULT_MEMORY);
    size_t room = share - census.bytes;
    *next_census = GC_get_total_bytes() + (room > share / 4 ? room : share / 4);
}
