/* Snapshots: copies of terms that stay as they are, whatever becomes of the suspensions in the original. */
#include "tram/theory/theory.h"

#include <string.h>

/* `copies` has those that were made so far, so that what was shared stays shared. */
static Term snapshot_of(Store *store, Map *copies, Term original)
{
    original = term_follow(original);
    if (!term_is_node(original) || symbol_is_literal(term_symbol(original)))
        return original;
    Term term = (Term)map_get(copies, term_node(original));
    if (term)
        return term;
    term = term_is_provisional(original) ? theory_view(store, original) : original;
    /* Only a term with no suspension below it has a note of its hash. */
    if (!term_is_unreduced(term) && notes_on(&store->hashes, &store->heap, term))
        return term;

    stack_check();
    const Node *node = term_node(term);
    Term *arguments = store->heap.top;
    bool differs = node->flags & NODE_UNREDUCED;
    for (unsigned i = 0; i < node->size; i++) {
        heap_root(&store->heap, snapshot_of(store, copies, node->arguments[i]));
        differs |= arguments[i] != term_follow(node->arguments[i]);
    }
    if (differs) {
        Node *copy = heap_node(&store->heap, node->symbol, node->sort, node->size);
        copy->flags = node->flags;
        memcpy(copy->arguments, arguments, node->size * sizeof(Term));
        term = (Term)copy;
    }
    store->heap.top = arguments;
    map_put(copies, term_node(original), (void *)term);
    return term;
}

Term term_snapshot(Store *store, Term term)
{
    return term_is_settled(store, term) ? term_follow(term) : snapshot_of(store, &(Map){0}, term);
}
