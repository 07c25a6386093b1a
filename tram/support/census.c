/* Counts what one engine holds in a heap that it shares with other engines or with the host.
 *
 * The count is a conservative walk from the engine's roots, as the collector's marking is, which stops at any block of
 * the host's. A stray word may point into another engine's terms, so an engine that seems to hold too much is counted
 * again, less all that the others reach.
 *
 * The C stack has many stray words, and the walk leaves it out when the heap has a cap, which bounds what only the
 * stack holds, such as a parser's chart. A host's heap has no such cap. */
#include "tram/support/collector.h"
#include "tram/support/pages.h"

#include <gc.h>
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

__attribute__((no_sanitize("address"))) static void visit(Census *census, void *const *word, void *const *end)
{
    for (; word < end && census->bytes <= census->most; word++) {
        void *block = *word;
        size_t granule = granule_of(block), size;
        if (!is_block(block) || census->seen[granule / 8] >> granule % 8 & 1)
            continue;
        census->seen[granule / 8] |= (uint8_t)(1 << granule % 8);
        BlockKind kind = collector_block_kind(block, &size);
        if (kind == BLOCK_POINTERS)
            census->pending[census->pending_count++] = block;
        if (kind != BLOCK_FOREIGN)
            census->bytes += size;
    }
}

/* The bytes that the current engine reaches, or else the others, and that no earlier walk has seen.
 * It stops soon after `most`. */
static size_t walk(Census *census, bool own, size_t most)
{
    census->most = most;
    census->bytes = census->pending_count = 0;
    for (const RootRange *range = collector_roots(); range; range = range->next)
        if ((range->owner == stack_owner()) == own)
            visit(census, range->base, *range->top);
    if (own && collector_is_guest())
        visit(census, __builtin_frame_address(0), stack_bottom());
    while (census->pending_count && census->bytes <= most) {
        void *const *block = census->pending[--census->pending_count];
        visit(census, block, block + GC_size(block) / sizeof *block);
    }
    return census->bytes;
}

/* `context` points to the bytes that are allowed, and gets the bytes that are held. */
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

void collector_check_share(size_t wanted)
{
    HeapShare *share = stack_heap_share();
    /* A heap that is no larger than the share needs no count, as when one engine has a capped heap to itself. */
    if (!share->bytes || GC_get_heap_size() + wanted <= share->bytes)
        return;
    if (wanted > share->bytes)
        fault_raise(FAULT_MEMORY);
    if (GC_get_total_bytes() + wanted < share->next_census)
        return;
    size_t allowed = share->bytes - wanted, held = allowed;
    GC_call_with_alloc_lock(count, &held);
    if (held > allowed)
        fault_raise(FAULT_MEMORY);
    /* An engine that stays near its share is counted no more often than every quarter of it. */
    size_t room = share->bytes - held;
    share->next_census = GC_get_total_bytes() + (room > share->bytes / 4 ? room : share->bytes / 4);
}
