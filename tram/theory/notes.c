#include "tram/theory/notes.h"

static void drop_outdated(Notes *notes, const Heap *heap)
{
    if (notes->young_moves == heap->young_moves)
        return;
    notes->young = (Map){0};
    notes->young_moves = heap->young_moves;
    if (notes->tenured_moves != heap->tenured_moves)
        notes->old = (Map){0};
    notes->tenured_moves = heap->tenured_moves;
}

uint64_t notes_find(Notes *notes, const Heap *heap, Term term)
{
    drop_outdated(notes, heap);
    uint64_t note = map_get_number(&notes->young, term_node(term));
    return note || heap_is_young(heap, term) ? note : map_get_number(&notes->old, term_node(term));
}

void notes_add(Notes *notes, const Heap *heap, Term term, uint64_t note, Term other)
{
    drop_outdated(notes, heap);
    bool young = heap_is_young(heap, term) || heap_is_young(heap, other);
    map_put_number(young ? &notes->young : &notes->old, term_node(term), note);
}
