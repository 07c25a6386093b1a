/* The heap: a bump nursery with precise roots, which promotes its survivors into Boehm's heap.
 *
 * Invariant: terms move only in heap_collect, which the machine calls at its
 * safe points. A term that must outlive one is kept in a root slot. Every slot
 * below `top` holds a term, or a word that does not point into the nursery. */
#pragma once
#include "tram/support/collector.h"
#include "tram/support/memory.h"
#include "tram/term/term.h"

enum {
    /* Native code allocates without a check, at most this many words between two safe points. */
    NURSERY_SLACK_WORDS = 2 << 20,
    FREE_LIST_COUNT = 12
};

typedef struct {
    Term *next;  /* the first free word of the nursery */
    Term *limit; /* past this, the next safe point collects */
    Term *end;   /* past this, nodes are made in the old heap */
    Term *nursery;
    size_t nursery_size; /* in bytes */

    Term *top; /* the first free root slot */
    Term *roots, *roots_end;
    size_t roots_size; /* in bytes */

    VECTOR(Node *) remembered; /* old nodes that may point into the nursery */
    VECTOR(Node *) unscanned;
    void *free_lists[FREE_LIST_COUNT];
    RootRange nursery_range, roots_range;
    bool stress; /* collect at every safe point, for tests */
} Heap;

/* The Heap must stay where it is, in memory that the collector scans. */
bool heap_open(Heap *heap, size_t memory_limit);
void heap_close(Heap *heap);
void heap_collect(Heap *heap);
/* Forgets every young term, after a fault. */
void heap_reset(Heap *heap);

/* A node that never moves. Its arguments must be old too. */
Node *heap_lasting_node(SymbolId symbol, SortId sort, unsigned size);
/* A node that never moves, whose arguments may be young. */
Node *heap_remembered_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size);

static inline size_t node_words(unsigned size)
{
    return size ? 1 + size : 2;
}

/* The caller fills in the arguments before the next safe point. */
static inline Node *heap_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size)
{
    if (heap->next > heap->end)
        return heap_remembered_node(heap, symbol, sort, size);
    Node *node = (Node *)heap->next;
    heap->next += node_words(size);
    *node = (Node){.symbol = symbol, .sort = sort, .size = (uint8_t)size};
    return node;
}

static inline bool heap_is_young(const Heap *heap, Term term)
{
    return term - (Term)heap->nursery < heap->nursery_size && term_is_node(term);
}

/* Pushes a root slot. The caller pops it by restoring `top`. */
static inline Term *heap_root(Heap *heap, Term term)
{
    if (heap->top >= heap->roots_end)
        fault_raise(FAULT_DEPTH);
    *heap->top = term;
    return heap->top++;
}

/* Overwrites a suspension with its value. */
static inline void heap_update(Heap *heap, Term suspension, Term value)
{
    Node *node = term_node(suspension);
    node->symbol = SYMBOL_INDIRECTION;
    node->size = 1;
    node->arguments[0] = value;
    if (!heap_is_young(heap, suspension) && heap_is_young(heap, value))
        PUSH(heap->remembered, node);
}
