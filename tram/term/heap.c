#include "tram/term/heap.h"

#include <gc.h>

enum {
    NURSERY_WORDS = 64 << 10, /* small enough to stay in the second-level cache */
    NURSERY_MOST_WORDS = 16 << 20,
    ROOTS_SLACK_WORDS = 2 << 20 /* native code pushes roots without a check too */
};

bool heap_open(Heap *heap, size_t memory_limit)
{
    size_t words = memory_limit / sizeof(Term);
    size_t nursery_words = NURSERY_WORDS + (words / 32 < NURSERY_MOST_WORDS ? words / 32 : NURSERY_MOST_WORDS);
    *heap = (Heap){.nursery_size = (nursery_words + NURSERY_SLACK_WORDS) * sizeof(Term),
                   .roots_size = (words / 4 + ROOTS_SLACK_WORDS) * sizeof(Term)};
    heap->nursery = reserve_pages(heap->nursery_size);
    heap->roots = reserve_pages(heap->roots_size);
    if (!heap->nursery || !heap->roots)
        return false;

    heap->end = heap->nursery + nursery_words;
    heap->roots_end = heap->roots + words / 4;
    heap_reset(heap);
    heap->nursery_range = (RootRange){.base = heap->nursery, .top = (void **)&heap->next};
    heap->roots_range = (RootRange){.base = heap->roots, .top = (void **)&heap->top};
    collector_add_roots(&heap->nursery_range);
    collector_add_roots(&heap->roots_range);
    return true;
}

void heap_close(Heap *heap)
{
    collector_remove_roots(&heap->nursery_range);
    collector_remove_roots(&heap->roots_range);
    release_pages(heap->nursery, heap->nursery_size);
    release_pages(heap->roots, heap->roots_size);
}

static void empty_nursery(Heap *heap)
{
    while (heap->remembered.count)
        heap->remembered.items[--heap->remembered.count] = NULL;
    heap->next = heap->nursery;

    /* Every collection scans all the roots, so a deep stack earns a larger nursery. */
    size_t words = NURSERY_WORDS + (size_t)(heap->top - heap->roots) / 2;
    heap->limit = words < (size_t)(heap->end - heap->nursery) ? heap->nursery + words : heap->end;
    if (heap->stress)
        heap->limit = heap->nursery;
}

void heap_reset(Heap *heap)
{
    heap->top = heap->roots;
    heap->unscanned.count = 0;
    empty_nursery(heap);
}

Node *heap_lasting_node(SymbolId symbol, SortId sort, unsigned size)
{
    Node *node = allocate(node_words(size) * sizeof(Term));
    *node = (Node){.symbol = symbol, .sort = sort, .size = (uint8_t)size};
    return node;
}

Node *heap_remembered_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size)
{
    Node *node = heap_lasting_node(symbol, sort, size);
    PUSH(heap->remembered, node);
    return node;
}

/* Takes a whole free list from the collector at a time, which saves a lock for each node. */
static inline Node *allocate_old(Heap *heap, unsigned size)
{
    size_t pairs = size / 2 + 1;
    if (pairs >= FREE_LIST_COUNT)
        return allocate(node_words(size) * sizeof(Term));
    void *block = heap->free_lists[pairs];
    if (!block && !(block = GC_malloc_many(2 * pairs * sizeof(Term))))
        fault_raise(FAULT_MEMORY);
    heap->free_lists[pairs] = GC_NEXT(block);
    return block;
}

static inline Node *promote(Heap *heap, Node *node)
{
    Node *copy = allocate_old(heap, node->size);
    *copy = *node;
    for (unsigned i = 0; i < node->size; i++)
        copy->arguments[i] = node->arguments[i];
    node->flags |= NODE_FORWARDED;
    node->arguments[0] = (Term)copy;
    return copy;
}

/* Promotes all that `node` reaches, cutting out indirections on the way. */
static void scan(Heap *heap, Node *node)
{
    for (;;) {
        Node *pending = NULL;
        for (unsigned i = node->size; i-- > 0;) {
            Term term = node->arguments[i];
            if (!heap_is_young(heap, term))
                continue;
            if (!(term_node(term)->flags & NODE_FORWARDED))
                term = term_follow(term);
            if (!heap_is_young(heap, term)) {
                node->arguments[i] = term;
            } else if (term_node(term)->flags & NODE_FORWARDED) {
                node->arguments[i] = term_node(term)->arguments[0];
            } else {
                if (pending)
                    PUSH(heap->unscanned, pending);
                pending = promote(heap, term_node(term));
                node->arguments[i] = (Term)pending;
            }
        }
        if (pending) {
            node = pending;
        } else if (heap->unscanned.count) {
            node = LAST(heap->unscanned);
            heap->unscanned.items[--heap->unscanned.count] = NULL;
        } else {
            return;
        }
    }
}

void heap_collect(Heap *heap)
{
    /* An indirection in a root stays one: it tells a routine that an argument changed during a try. */
    for (Term *slot = heap->roots, *top = heap->top; slot < top; slot++) {
        if (!heap_is_young(heap, *slot))
            continue;
        Node *node = term_node(*slot);
        if (!(node->flags & NODE_FORWARDED))
            scan(heap, promote(heap, node));
        *slot = node->arguments[0];
    }
    EACH (node, heap->remembered)
        scan(heap, node);
    empty_nursery(heap);
}
