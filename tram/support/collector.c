#include "tram/support/collector.h"

#include "tram/support/pages.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <assert.h>
#include <gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    COLLECTION_MINIMUM = 4 << 20, /* bytes allocated between two collections, at least */
    FIRST_HEAP = 16 << 20,        /* bytes, unless the limit is low */
    OVERRUN_GAP = 1024,           /* zeros that end an overrun: more words than a node or a native frame has */
    LARGE_BLOCK = 4096            /* bytes; smaller blocks cannot add up to much between two checks of the limits */
};

static struct {
    pthread_once_t started;
    bool guest;
    int kinds[BLOCK_FOREIGN];   /* libgc's numbers for them */
    size_t shares;              /* added up */
    _Atomic size_t first_share; /* of an engine that may be the one to start it */
    size_t engines;
    size_t minimum, host_minimum; /* bytes between two collections, as tram and the host last set them */
    RootRange *ranges;
    GC_push_other_roots_proc push_other_roots;
} collector = {.started = PTHREAD_ONCE_INIT, .kinds = {[BLOCK_POINTERS] = GC_I_NORMAL, [BLOCK_BYTES] = GC_I_PTRFREE}};

/* Roots. */

static void **overrun_end(const RootRange *range)
{
    void **end = *range->top, **limit = (void **)((char *)range->base + range->capacity);
    for (void **word = end; word < limit && word < end + OVERRUN_GAP; word++)
        if (*word)
            end = word + 1;
    return end;
}

/* The collector does not count tram's roots when it decides how soon to run again, so it is told. */
static void pace_collections(size_t root_bytes)
{
    if (GC_get_min_bytes_allocd() != collector.minimum)
        collector.host_minimum = GC_get_min_bytes_allocd();
    size_t wanted = collector.engines ? COLLECTION_MINIMUM + root_bytes / 2 : 0;
    collector.minimum = wanted > collector.host_minimum ? wanted : collector.host_minimum;
    GC_set_min_bytes_allocd(collector.minimum);
}

/* It is called with all other registered threads stopped. */
static void push_roots(void)
{
    size_t bytes = 0;
    for (RootRange *range = collector.ranges; range; range = range->next) {
        void *top = *range->top;
        if (range->capacity && range->owner && stack_runs_on_another_thread(range->owner)) {
            top = overrun_end(range);
            range->overrun_scanned = true;
        }
        GC_push_all_eager(range->base, top);
        bytes += (size_t)((char *)top - (char *)range->base);
    }
    pace_collections(bytes);
    if (!collector.guest)
        GC_set_max_retries(collector.engines > 1);
    if (collector.push_other_roots)
        collector.push_other_roots();
}

void collector_clear_overrun(RootRange *range)
{
    if (!range->overrun_scanned)
        return;
    range->overrun_scanned = false;
    memset(*range->top, 0, (size_t)((char *)overrun_end(range) - (char *)*range->top));
}

void collector_add_roots(RootRange *range)
{
    if (!range->owner)
        range->owner = stack_owner();
    GC_alloc_lock();
    range->next = collector.ranges;
    collector.ranges = range;
    GC_alloc_unlock();
}

void collector_remove_roots(RootRange *range)
{
    GC_alloc_lock();
    RootRange **place = &collector.ranges;
    while (*place && *place != range)
        place = &(*place)->next;
    if (*place)
        *place = range->next;
    GC_alloc_unlock();
}

static void set_ends(RootRange *range, void *base, void *top)
{
    range->base = base;
    *(void **)range->top = top;
}

void collector_move_roots(RootRange *range, void *base, void *top)
{
    GC_alloc_lock();
    set_ends(range, base, top);
    GC_alloc_unlock();
}

void collector_swap_roots(RootRange *one, RootRange *other)
{
    GC_alloc_lock();
    void *base = one->base, *top = *one->top;
    set_ends(one, other->base, *other->top);
    set_ends(other, base, top);
    GC_alloc_unlock();
}

const RootRange *collector_roots(void)
{
    return collector.ranges;
}

/* Starting and stopping. */

/* Page faults and collections would be half of a short proof score's time, so the heap starts with room for one, in
 * huge pages. Only those that are touched take memory. A block is the only way to learn where the heap lies. */
static void prepare_heap(void)
{
    size_t size = collector.first_share / 16;
    size = (size < COLLECTION_MINIMUM ? COLLECTION_MINIMUM : size > FIRST_HEAP ? FIRST_HEAP : size) + HUGE_PAGE;
    GC_expand_hp(size);
    char *block = GC_malloc_atomic_ignore_off_page(size);
    if (block)
        advise_huge_pages(block, size);
    GC_free(block);
}

static void start_as_owner(void)
{
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_markers_count(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_free_space_divisor(1);
    GC_set_min_bytes_allocd(COLLECTION_MINIMUM);
    prepare_heap();
}

/* With kinds of its own, a census can tell tram's blocks from the host's. */
static void start_as_guest(void)
{
    if (!GC_is_init_called())
        GC_expand_hp(COLLECTION_MINIMUM);
    collector.kinds[BLOCK_POINTERS] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
    collector.kinds[BLOCK_BYTES] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, false, false);
}

/* libgc initialises itself when its heap is first expanded, and registers the thread that does so. tram leaves GC_init
 * uncalled, since a call of that is how clients.c knows a host. */
static void start(void)
{
    bool first = !GC_is_init_called();
    collector.guest = !first || collector_has_other_clients();
    /* A host's GC_INIT does nothing after this, and the host will count on its main thread being registered. */
    bool unregisters = first && !(collector.guest && gettid() == getpid());
    if (unregisters)
        GC_set_stackbottom(NULL, &(struct GC_stack_base){.mem_base = __builtin_frame_address(0)});
    if (collector.guest)
        start_as_guest();
    else
        start_as_owner();
    assert(GC_is_init_called());

    GC_allow_register_threads();
    GC_alloc_lock();
    collector.push_other_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(push_roots);
    GC_alloc_unlock();
    if (unregisters)
        GC_unregister_my_thread();
}

/* When the heap is at its cap, a lone engine fails at once, since it would otherwise crawl from one collection to the
 * next. But the heap may be full of another engine's garbage. So while there are several, and until the first
 * collection after that, the collector tries once more. */
static void cap_heap(bool retry)
{
    if (collector.guest)
        return;
    if (retry)
        GC_set_max_retries(1);
    GC_set_max_heap_size(collector.shares);
}

void collector_start(size_t share)
{
    collector.first_share = share;
    pthread_once(&collector.started, start);
    GC_alloc_lock();
    collector.engines++;
    collector.shares += share;
    cap_heap(collector.engines > 1);
    if (collector.engines == 1)
        pace_collections(0);
    GC_alloc_unlock();
}

void collector_leave_sigxcpu(void)
{
    GC_set_thr_restart_signal(SIGRTMIN);
}

void collector_stop(size_t share)
{
    GC_alloc_lock();
    collector.engines--;
    collector.shares -= share;
    cap_heap(true);
    if (!collector.engines)
        pace_collections(0);
    GC_alloc_unlock();
}

bool collector_is_guest(void)
{
    return collector.guest;
}

void collector_collect(void)
{
    GC_gcollect();
}

/* libgc unmaps only what was free at the collection before last. */
void collector_shrink(void)
{
    if (!GC_is_init_called() || collector.guest || GC_get_heap_size() <= 2 * (size_t)FIRST_HEAP)
        return;
    GC_register_my_thread(&(struct GC_stack_base){.mem_base = __builtin_frame_address(0)});
    for (int pass = 0; pass < 3; pass++)
        GC_gcollect_and_unmap();
    GC_unregister_my_thread();
}

void collector_wait(void)
{
    GC_alloc_lock();
    GC_alloc_unlock();
}

size_t collector_collections(void)
{
    return GC_get_gc_no();
}

/* Blocks. */

/* Blocks never move, so a heap that is at its cap and mostly free may still have no gap for a large one: a long-lived
 * engine's names lie scattered all over it. Such a block may take the heap a quarter past its cap. */
static void *allocate_past_fragments(size_t size, BlockKind kind)
{
    size_t used = GC_get_heap_size() - GC_get_free_bytes();
    GC_alloc_lock();
    bool mostly_free = !collector.guest && size < collector.shares / 4 && used < collector.shares / 2;
    if (mostly_free)
        GC_set_max_heap_size(collector.shares + collector.shares / 4);
    GC_alloc_unlock();
    if (!mostly_free)
        return NULL;
    void *block = GC_malloc_kind(size, collector.kinds[kind]);
    GC_alloc_lock();
    cap_heap(false);
    GC_alloc_unlock();
    return block;
}

void *collector_allocate(size_t size, BlockKind kind)
{
    if (size >= LARGE_BLOCK && collector.guest)
        collector_check_share(size);
    void *block = GC_malloc_kind(size, collector.kinds[kind]);
    if (!block)
        block = allocate_past_fragments(size, kind);
    if (!block)
        fault_raise(FAULT_MEMORY);
    return block;
}

void *collector_allocate_many(size_t size)
{
    void *blocks;
    GC_generic_malloc_many(size, collector.kinds[BLOCK_POINTERS], &blocks);
    if (!blocks)
        fault_raise(FAULT_MEMORY);
    return blocks;
}

BlockKind collector_block_kind(const void *block, size_t *size)
{
    int kind = GC_get_kind_and_size(block, size);
    if (kind == collector.kinds[BLOCK_POINTERS])
        return BLOCK_POINTERS;
    return kind == collector.kinds[BLOCK_BYTES] ? BLOCK_BYTES : BLOCK_FOREIGN;
}
