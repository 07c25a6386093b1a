/* The heap: two copying generations with precise roots, in front of Boehm's heap, where nodes last and never move.
 *
 * A node is young in the nursery, then tenured in one of two spaces. It goes to
 * Boehm when a lasting node holds it, when the spaces are full, or on request.
 *
 * Invariant: terms move only in heap_make_room, which the machine calls at its
 * safe points, and in heap_collect. A term that must outlive one is kept in a
 * root slot. Every slot below `top` holds a term, or a word that is no address. */
#pragma once
#include "tram/support/collector.h"
#include "tram/support/memory.h"
#include "tram/term/term.h"

#include <string.h>

enum {
    /* Native code allocates without a check, at most this many words between two safe points. */
    NURSERY_SLACK_WORDS = 2 << 20,
    FREE_LIST_COUNT = 12
};

/* What Boehm scans, to find the literals and lasting nodes that the rest of the heap holds. */
enum { RANGE_TENURED, RANGE_NURSERY, RANGE_ROOTS, RANGE_COUNT };

typedef VECTOR(Node *) Nodes;

/* Root slots that are set aside while others are in use. */
typedef struct RootStack {
    Term *roots, *top;
    RootRange range;
    struct RootStack *next;
} RootStack;

typedef struct {
    Term *next;  /* the first free word of the nursery */
    Term *limit; /* past this, the next safe point collects */
    Term *end;   /* past this, nodes are made in Boehm's heap */
    Term *nursery;
    size_t nursery_size; /* in bytes */

    Term *top; /* the first free root slot */
    Term *roots, *roots_end;
    size_t roots_size; /* in bytes */
    RootStack *aside;

    Term *movable;       /* a space, the nursery, and the other space */
    size_t movable_size; /* in bytes */
    Term *tenured, *tenured_next;
    size_t space_words, tenure_limit; /* past the limit, in words, the tenured nodes change spaces */
    size_t collections;               /* Boehm's, when they last did */

    Nodes remembered;      /* older nodes that were given a younger argument since the last collection */
    Nodes lasting_parents; /* lasting nodes that may hold tenured ones */
    Nodes unscanned;       /* lasting copies, during a collection */
    void *free_lists[FREE_LIST_COUNT];
    RootRange ranges[RANGE_COUNT];
    size_t resets;                     /* calls of heap_reset */
    size_t young_moves, tenured_moves; /* how often the nodes of each age have moved */
    bool stress;                       /* collect at every safe point, for tests */
} Heap;

/* The Heap must stay where it is, in memory that the collector scans. */
bool heap_open(Heap *heap, size_t memory_limit);
void heap_close(Heap *heap);
/* Empties the nursery. */
void heap_make_room(Heap *heap);
/* For tests: makes every term that is in use a lasting one. */
void heap_collect(Heap *heap);
/* Forgets every term that may move, after a fault. A remembered node that was made before must not be read again. */
void heap_reset(Heap *heap);

/* An empty stack of roots that is set aside, or NULL if there is no address space. */
RootStack *heap_add_roots(Heap *heap);
/* Swaps the roots that are in use with those of `other`. */
void heap_exchange_roots(Heap *heap, RootStack *other);
/* Frees all that are set aside. */
void heap_drop_roots(Heap *heap);

/* A node that never moves. Its arguments must be lasting too. */
Node *heap_lasting_node(SymbolId symbol, SortId sort, unsigned size);
/* A node that never moves, whose arguments may. */
Node *heap_remembered_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size);

static inline size_t node_words(unsigned size)
{
    return size ? 1 + size : 2;
}

/* The caller fills in the arguments before the next safe point. */
static inline Node *heap_marked_node(Heap *heap, SymbolId symbol, SortId sort, uint8_t flags, unsigned size)
{
    Node *node = (Node *)heap->next;
    if (heap->next > heap->end)
        node = heap_remembered_node(heap, symbol, sort, size);
    else
        heap->next += node_words(size);
    /* One store, since a processor is slow to read as a word what was just written in parts. */
    Term header = (Term)symbol | (Term)sort << 32 | (Term)(size * 256 + flags) << 48;
    memcpy(node, &header, sizeof header);
    return node;
}

static inline Node *heap_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size)
{
    return heap_marked_node(heap, symbol, sort, 0, size);
}

static inline bool heap_is_young(const Heap *heap, Term term)
{
    return term - (Term)heap->nursery < heap->nursery_size && term_is_node(term);
}

static inline bool heap_moves(const Heap *heap, Term term)
{
    return term - (Term)heap->movable < heap->movable_size && term_is_node(term);
}

/* Pushes a root slot. The caller pops it by restoring `top`. */
static inline Term *heap_root(Heap *heap, Term term)
{
    if (heap->top >= heap->roots_end)
        fault_raise(FAULT_DEPTH);
    *heap->top = term;
    return heap->top++;
}

/* The write barrier. Call it on giving `argument` to a node that may have been through a safe point. */
static inline void heap_note_write(Heap *heap, Node *node, Term argument)
{
    if (heap_is_young(heap, (Term)node))
        return;
    bool tenured = heap_moves(heap, (Term)node);
    if (tenured ? heap_is_young(heap, argument) : heap_moves(heap, argument))
        PUSH(heap->remembered, node);
}

/* Overwrites a suspension with its value. */
static inline void heap_update(Heap *heap, Term suspension, Term value)
{
    Node *node = term_node(suspension);
    node->symbol = SYMBOL_INDIRECTION;
    node->size = 1;
    node->arguments[0] = value;
    heap_note_write(heap, node, value);
}
