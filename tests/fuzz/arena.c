/* Stands in for the collector's allocator, so that AddressSanitizer knows the bounds of each block. */
#include "tests/fuzz/fuzz.h"

#include <gc/gc_inline.h>
#include <stdlib.h>

enum { BLOCKS_MOST = 1 << 19, BYTES_MOST = 64 << 20 };

static void *blocks[BLOCKS_MOST];
static size_t count, bytes;

static void *take(size_t size, bool zeroed)
{
    if (count == BLOCKS_MOST || size > BYTES_MOST - bytes)
        return NULL;
    bytes += size;
    return blocks[count++] = zeroed ? calloc(1, size) : malloc(size);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
void *__wrap_GC_malloc_kind(size_t size, int kind)
{
    return take(size, kind != GC_I_PTRFREE);
}

/* A list of one. */
void __wrap_GC_generic_malloc_many(size_t size, int kind, void **list)
{
    *list = take(size, kind != GC_I_PTRFREE);
}
// NOLINTEND(bugprone-reserved-identifier)

void arena_release(void)
{
    while (count)
        free(blocks[--count]);
    bytes = 0;
}
