/* Sequences: the elements of an assoc term, in order. An AC term is a sorted sequence.
 *
 * A short one is a flat node. A long one is an AVL tree of such nodes, so that
 * work at any one place costs log n. Every change is made of joins, as in Blelloch, Ferizovic and Sun (2016), and
 * leaves the old tree as it was. A term with another top symbol is a
 * sequence of one, and TERM_NONE is the empty one.
 *
 * A list is most often worked on at its ends. So the leaf at either end may be a finger, which hangs from the root and
 * takes no part in the balance, as in `(a ; b) ; (TREE ; (y ; z))`. To take `a` then copies one leaf and the root. Any
 * other change first joins the fingers to the tree. A walk that only reads need not know of them.
 *
 * Invariant: no element has the sequence's own symbol, or is its identity, but see symbol_keeps_an_end. */
#pragma once
#include "tram/theory/store.h"

enum { FLAT_MOST = 32 }; /* elements in a flat node */
enum { TREE_LEFT, TREE_RIGHT, TREE_FIRST, TREE_MEASURES, TREE_SIZE };

static inline bool term_has_top(Term term, const Symbol *symbol)
{
    return term && term_is_node(term) && term_node(term)->symbol == symbol->id;
}

static inline bool sequence_is_tree(const Symbol *symbol, Term sequence)
{
    return term_has_top(sequence, symbol) && term_node(sequence)->flags & NODE_TREE;
}

static inline size_t sequence_length(const Symbol *symbol, Term sequence)
{
    if (!term_has_top(sequence, symbol))
        return sequence != TERM_NONE;
    const Node *node = term_node(sequence);
    return node->flags & NODE_TREE ? (size_t)term_small(node->arguments[TREE_MEASURES]) >> 8 : node->size;
}

static inline Term sequence_first(const Symbol *symbol, Term sequence)
{
    if (!term_has_top(sequence, symbol))
        return sequence;
    return term_node(sequence)->arguments[term_node(sequence)->flags & NODE_TREE ? TREE_FIRST : 0];
}

static inline Term sequence_last(const Symbol *symbol, Term sequence)
{
    while (sequence_is_tree(symbol, sequence))
        sequence = term_node(sequence)->arguments[TREE_RIGHT];
    return term_has_top(sequence, symbol) ? term_node(sequence)->arguments[term_node(sequence)->size - 1] : sequence;
}

/* Where it knows that the count is small, GCC would make memcpy a string instruction, which is slow to start. */
static inline void copy_terms(Term *to, const Term *from, size_t count)
{
    if (count)
        memmove(to, from, count * sizeof(Term));
}

/* Elements that lie side by side in memory. */
typedef struct {
    const Term *elements;
    size_t count;
} Run;

/* The run that starts at `index`. */
static inline Run sequence_run(const Symbol *symbol, const Term *sequence, size_t index)
{
    while (term_has_top(*sequence, symbol)) {
        const Node *node = term_node(*sequence);
        if (!(node->flags & NODE_TREE))
            return (Run){node->arguments + index, node->size - index};
        size_t before = sequence_length(symbol, node->arguments[TREE_LEFT]);
        sequence = &node->arguments[index < before ? TREE_LEFT : TREE_RIGHT];
        index -= index < before ? 0 : before;
    }
    return (Run){sequence, 1};
}

static inline Term sequence_at(const Symbol *symbol, Term sequence, size_t index)
{
    return *sequence_run(symbol, &sequence, index).elements;
}

/* A place in a sequence, and the part of the tree that it is in: a flat node, a lone element, or TERM_NONE. */
typedef struct {
    size_t index;
    Term leaf;
    size_t offset; /* within the leaf; its length, if the place is just after it */
} Cursor;

Cursor sequence_cursor(const Symbol *symbol, Term sequence, size_t index);

/* The sort of any several elements of `whole` that include `member`, if that is plain to see. Else SORT_UNIVERSAL. */
static inline SortId sequence_sort_of_part(const Store *store, const Symbol *symbol, Term whole, Term member)
{
    SortId sort = term_node(whole)->sort;
    if (symbol->overloads.count == 1)
        return sort != symbol->kind ? sort : SORT_UNIVERSAL;
    return sort == symbol->nonempty && store_fits(store, member, sort) ? sort : SORT_UNIVERSAL;
}

Term sequence_of(Store *store, const Symbol *symbol, const Term *elements, size_t count);
/* The same, if the sort of every part is known. If not, that is SORT_UNIVERSAL. */
Term sequence_of_sort(Store *store, const Symbol *symbol, const Term *elements, size_t count, SortId sort);
Term sequence_join(Store *store, const Symbol *symbol, Term left, Term right);
Term sequence_slice(Store *store, const Symbol *symbol, Term sequence, size_t start, size_t end);
Term sequence_remove(Store *store, const Symbol *symbol, Term sequence, size_t index);
Term sequence_replace(Store *store, const Symbol *symbol, Term sequence, size_t index, Term element);

/* Copies the elements from `start` up to `end`, and returns the end of the copy. */
Term *sequence_copy(const Symbol *symbol, Term sequence, size_t start, size_t end, Term *room);
/* Pushes the elements as roots, which serves as scratch space. Returns the first; the caller pops them. */
Term *sequence_spread(Store *store, const Symbol *symbol, Term sequence);

/* The rest is for sorted sequences. */

/* Marks it, if it has more than one element, and returns it. A slice of a provisional sequence is provisional too. */
static inline Term sequence_make_provisional(const Symbol *symbol, Term sequence)
{
    if (term_has_top(sequence, symbol))
        term_node(sequence)->flags |= NODE_PROVISIONAL;
    return sequence;
}

/* Returns `part`, which has some of the elements of `whole`, and makes it provisional if that is. */
static inline Term sequence_part_of(const Symbol *symbol, Term whole, Term part)
{
    bool provisional = term_has_top(whole, symbol) && term_node(whole)->flags & NODE_PROVISIONAL;
    return provisional ? sequence_make_provisional(symbol, part) : part;
}

/* Says whether `element` comes before the place that is sought. */
typedef bool Precedes(void *context, Term element);

/* The first place that is not preceded. It is inline so that `precedes` is too. */
static inline Cursor sequence_search(const Symbol *symbol, Term sequence, Precedes *precedes, void *context)
{
    size_t skipped = 0;
    while (sequence_is_tree(symbol, sequence)) {
        const Term *parts = term_node(sequence)->arguments;
        bool later = precedes(context, sequence_first(symbol, parts[TREE_RIGHT]));
        skipped += later ? sequence_length(symbol, parts[TREE_LEFT]) : 0;
        sequence = parts[later ? TREE_RIGHT : TREE_LEFT];
    }
    const Term *elements = term_has_top(sequence, symbol) ? term_node(sequence)->arguments : &sequence;
    size_t low = 0, high = sequence_length(symbol, sequence);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (precedes(context, elements[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    return (Cursor){skipped + low, sequence, low};
}

/* The index of the first element that is not less than `element`. */
size_t sequence_find(Store *store, const Symbol *symbol, Term sequence, Term element);
/* With `cancel`, an element of both is dropped from both. */
Term sequence_merge(Store *store, const Symbol *symbol, Term left, Term right, bool cancel);
