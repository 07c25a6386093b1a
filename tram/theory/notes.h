/* Notes: what has been learnt about large terms, kept by their addresses, so that no walk need learn it twice.
 *
 * A node has no room for a hash, and most nodes would never use one. A term such as
 * `t40`, where `tN` is `f(tN-1, tN-1)`, has 41 nodes but 2^40 paths. With notes a walk visits the nodes.
 *
 * Invariant: a note is dropped before it is read if the collector may have moved a term that it names. */
#pragma once
#include "tram/support/map.h"
#include "tram/term/heap.h"

/* Whether a walk of so many steps over the term is cheaper to note than to repeat. Most young terms are never seen
 * again. */
static inline bool is_worth_noting(const Heap *heap, Term term, size_t steps)
{
    enum { STEPS_IF_OLD = 16, STEPS_IF_YOUNG = 200 };
    return steps >= STEPS_IF_OLD && (steps >= STEPS_IF_YOUNG || !heap_is_young(heap, term));
}

/* A zeroed Notes is empty. */
typedef struct {
    Map young, old;                    /* by whether a note names a term in the nursery */
    size_t young_moves, tenured_moves; /* the heap's, when each map was last checked */
} Notes;

uint64_t notes_find(Notes *notes, const Heap *heap, Term term);
/* The note is not 0. If it is itself a term that may move, it is given as `other` too; else that is TERM_NONE. */
void notes_add(Notes *notes, const Heap *heap, Term term, uint64_t note, Term other);

/* 0 if there is none. */
static inline uint64_t notes_on(Notes *notes, const Heap *heap, Term term)
{
    return notes->young.count || (notes->old.count && !heap_is_young(heap, term)) ? notes_find(notes, heap, term) : 0;
}
