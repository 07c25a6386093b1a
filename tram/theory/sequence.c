#include "tram/theory/sequence.h"

#include <assert.h>
#include <stdlib.h>

enum { SORT_UNKNOWN = SORT_UNIVERSAL };

static Term part(Term tree, int which)
{
    return term_node(tree)->arguments[which];
}

static int height(const Symbol *symbol, Term sequence)
{
    return sequence_is_tree(symbol, sequence) ? (int)(term_small(part(sequence, TREE_MEASURES)) & 0xff) : 0;
}

static inline Term first(const Symbol *symbol, Term sequence)
{
    return term_has_top(sequence, symbol) ? part(sequence, sequence_is_tree(symbol, sequence) ? TREE_FIRST : 0)
                                          : sequence;
}

static inline SortId joint_sort(const Store *store, const Symbol *symbol, Term left, Term right)
{
    SortId sorts[2] = {store_sort(store, left), store_sort(store, right)};
    const Rank *rank = symbol->ranks.items;
    if (symbol->ranks.count == 1 && sorts[0] == rank->arguments[0] && sorts[1] == rank->arguments[1])
        return rank->result;
    return symbol_sort(store->signature, symbol, sorts);
}

static SortId fold_sorts(const Store *store, const Symbol *symbol, const Term *elements, size_t count)
{
    SortId sort = store_sort(store, elements[count - 1]), last[2] = {SORT_UNKNOWN, SORT_UNKNOWN};
    for (size_t i = count - 1; i-- > 0;) {
        SortId element = store_sort(store, elements[i]);
        if (element != last[0] || sort != last[1]) {
            last[0] = element;
            last[1] = sort;
            sort = symbol_sort(store->signature, symbol, last);
        }
    }
    return sort;
}

/* Without overloading, a part of a well-sorted sequence has the same sort. */
static SortId sort_of_part(const Symbol *symbol, Term whole)
{
    SortId sort = term_node(whole)->sort;
    return symbol->ranks.count == 1 && sort != symbol->kind ? sort : SORT_UNKNOWN;
}

static Term flat(Store *store, const Symbol *symbol, const Term *elements, size_t count, SortId sort)
{
    if (count < 2)
        return count ? elements[0] : TERM_NONE;
    Node *node = heap_node(&store->heap, symbol->id, sort ? sort : fold_sorts(store, symbol, elements, count), count);
    for (size_t i = 0; i < count; i++)
        node->arguments[i] = elements[i];
    return (Term)node;
}

static Term tree(Store *store, const Symbol *symbol, Term left, Term right)
{
    int taller = height(symbol, left) > height(symbol, right) ? height(symbol, left) : height(symbol, right);
    size_t length = sequence_length(symbol, left) + sequence_length(symbol, right);
    assert(abs(height(symbol, left) - height(symbol, right)) <= 1);
    Term front = first(symbol, left);
    if (length >> 52)
        fault_raise(FAULT_MEMORY);
    Node *node = heap_node(&store->heap, symbol->id, joint_sort(store, symbol, left, right), TREE_SIZE);
    node->flags = NODE_TREE;
    node->arguments[TREE_LEFT] = left;
    node->arguments[TREE_RIGHT] = right;
    node->arguments[TREE_FIRST] = front;
    node->arguments[TREE_MEASURES] = term_of_small((int64_t)length << 8 | (taller + 1));
    return (Term)node;
}

Term sequence_of(Store *store, const Symbol *symbol, const Term *elements, size_t count)
{
    if (count <= FLAT_MOST)
        return flat(store, symbol, elements, count, SORT_UNKNOWN);
    Term left = sequence_of(store, symbol, elements, count / 2);
    return tree(store, symbol, left, sequence_of(store, symbol, elements + count / 2, count - count / 2));
}

/* The heights differ by two at most. */
static Term balance(Store *store, const Symbol *symbol, Term left, Term right)
{
    int lean = height(symbol, left) - height(symbol, right);
    if (lean > 1) {
        Term outer = part(left, TREE_LEFT), inner = part(left, TREE_RIGHT);
        if (height(symbol, outer) >= height(symbol, inner))
            return tree(store, symbol, outer, tree(store, symbol, inner, right));
        return tree(store, symbol, tree(store, symbol, outer, part(inner, TREE_LEFT)),
                    tree(store, symbol, part(inner, TREE_RIGHT), right));
    }
    if (lean < -1) {
        Term inner = part(right, TREE_LEFT), outer = part(right, TREE_RIGHT);
        if (height(symbol, outer) >= height(symbol, inner))
            return tree(store, symbol, tree(store, symbol, left, inner), outer);
        return tree(store, symbol, tree(store, symbol, left, part(inner, TREE_LEFT)),
                    tree(store, symbol, part(inner, TREE_RIGHT), outer));
    }
    return tree(store, symbol, left, right);
}

static size_t copy_flat(const Symbol *symbol, Term sequence, Term *elements)
{
    size_t count = sequence_length(symbol, sequence);
    for (size_t i = 0; i < count; i++)
        elements[i] = count > 1 ? term_node(sequence)->arguments[i] : sequence;
    return count;
}

Term sequence_join(Store *store, const Symbol *symbol, Term left, Term right)
{
    if (!left || !right)
        return left ? left : right;
    int lean = height(symbol, left) - height(symbol, right);
    /* A lone element goes all the way down, to share a flat node. */
    if (lean > 1 || (lean > 0 && !term_has_top(right, symbol)))
        return balance(store, symbol, part(left, TREE_LEFT),
                       sequence_join(store, symbol, part(left, TREE_RIGHT), right));
    if (lean < -1 || (lean < 0 && !term_has_top(left, symbol)))
        return balance(store, symbol, sequence_join(store, symbol, left, part(right, TREE_LEFT)),
                       part(right, TREE_RIGHT));
    if (sequence_is_tree(symbol, left) || sequence_is_tree(symbol, right) ||
        sequence_length(symbol, left) + sequence_length(symbol, right) > FLAT_MOST)
        return tree(store, symbol, left, right);
    Term elements[FLAT_MOST];
    size_t count = copy_flat(symbol, left, elements);
    count += copy_flat(symbol, right, elements + count);
    return flat(store, symbol, elements, count, joint_sort(store, symbol, left, right));
}

static Term slice(Store *store, const Symbol *symbol, Term sequence, size_t start, size_t end)
{
    if (start >= end)
        return TERM_NONE;
    if (end - start == sequence_length(symbol, sequence))
        return sequence;
    if (!sequence_is_tree(symbol, sequence))
        return flat(store, symbol, term_node(sequence)->arguments + start, end - start, sort_of_part(symbol, sequence));
    size_t middle = sequence_length(symbol, part(sequence, TREE_LEFT));
    Term left = slice(store, symbol, part(sequence, TREE_LEFT), start, end < middle ? end : middle);
    Term right = slice(store, symbol, part(sequence, TREE_RIGHT), start > middle ? start - middle : 0,
                       end > middle ? end - middle : 0);
    return sequence_join(store, symbol, left, right);
}

Term sequence_slice(Store *store, const Symbol *symbol, Term sequence, size_t start, size_t end)
{
    return sequence_part_of(symbol, sequence, slice(store, symbol, sequence, start, end));
}

/* Puts `element` at `index`, or with TERM_NONE takes out what is there. */
static Term edit(Store *store, const Symbol *symbol, Term sequence, size_t index, Term element)
{
    if (sequence_is_tree(symbol, sequence)) {
        Term left = part(sequence, TREE_LEFT), right = part(sequence, TREE_RIGHT);
        size_t middle = sequence_length(symbol, left);
        if (index < middle)
            return sequence_join(store, symbol, edit(store, symbol, left, index, element), right);
        return sequence_join(store, symbol, left, edit(store, symbol, right, index - middle, element));
    }
    Term elements[FLAT_MOST + 1];
    size_t count = copy_flat(symbol, sequence, elements);
    if (!element) {
        for (size_t i = index; i + 1 < count; i++)
            elements[i] = elements[i + 1];
        return count > 1 ? flat(store, symbol, elements, count - 1, sort_of_part(symbol, sequence)) : TERM_NONE;
    }
    for (size_t i = count; i > index; i--)
        elements[i] = elements[i - 1];
    elements[index] = element;
    if (!count || count == FLAT_MOST)
        return sequence_of(store, symbol, elements, count + 1);
    return flat(store, symbol, elements, count + 1, joint_sort(store, symbol, sequence, element));
}

Term sequence_remove(Store *store, const Symbol *symbol, Term sequence, size_t index)
{
    return sequence_part_of(symbol, sequence, edit(store, symbol, sequence, index, TERM_NONE));
}

Term *sequence_spread(Store *store, const Symbol *symbol, Term sequence)
{
    Term *start = store->heap.top;
    if (sequence_is_tree(symbol, sequence)) {
        sequence_spread(store, symbol, part(sequence, TREE_LEFT));
        sequence_spread(store, symbol, part(sequence, TREE_RIGHT));
        return start;
    }
    for (size_t i = 0, count = sequence_length(symbol, sequence); i < count; i++)
        heap_root(&store->heap, sequence_at(symbol, sequence, i));
    return start;
}

size_t sequence_search(const Symbol *symbol, Term sequence, Precedes *precedes, void *context)
{
    size_t skipped = 0;
    while (sequence_is_tree(symbol, sequence)) {
        bool later = precedes(context, first(symbol, part(sequence, TREE_RIGHT)));
        skipped += later ? sequence_length(symbol, part(sequence, TREE_LEFT)) : 0;
        sequence = part(sequence, later ? TREE_RIGHT : TREE_LEFT);
    }
    size_t low = 0, high = sequence_length(symbol, sequence);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (precedes(context, sequence_at(symbol, sequence, middle)))
            low = middle + 1;
        else
            high = middle;
    }
    return skipped + low;
}

typedef struct {
    Store *store;
    Term term;
} Sought;

static bool is_less(void *context, Term element)
{
    Sought *sought = context;
    return term_compare(sought->store, element, sought->term) < 0;
}

size_t sequence_find(Store *store, const Symbol *symbol, Term sequence, Term element)
{
    return sequence_search(symbol, sequence, is_less, &(Sought){store, element});
}

static Term insert(Store *store, const Symbol *symbol, Term sequence, Term element, bool cancel)
{
    size_t index = sequence_find(store, symbol, sequence, element);
    bool paired = cancel && index < sequence_length(symbol, sequence) &&
                  term_equal(store, sequence_at(symbol, sequence, index), element);
    return edit(store, symbol, sequence, index, paired ? TERM_NONE : element);
}

Term sequence_merge(Store *store, const Symbol *symbol, Term left, Term right, bool cancel)
{
    size_t many = sequence_length(symbol, left), few = sequence_length(symbol, right);
    if (many < few)
        return sequence_merge(store, symbol, right, left, cancel);
    if (few <= 1 + many / (2 * FLAT_MOST)) {
        for (size_t i = 0; i < few; i++)
            left = insert(store, symbol, left, sequence_at(symbol, right, i), cancel);
        return left;
    }

    Term *base = sequence_spread(store, symbol, left), *middle = sequence_spread(store, symbol, right);
    Term *merged = store->heap.top;
    for (Term *one = base, *other = middle; one < middle || other < merged;) {
        int order = one == middle ? 1 : other == merged ? -1 : term_compare(store, *one, *other);
        if (order == 0 && cancel) {
            one++;
            other++;
        } else {
            heap_root(&store->heap, order <= 0 ? *one++ : *other++);
        }
    }
    Term result = sequence_of(store, symbol, merged, (size_t)(store->heap.top - merged));
    store->heap.top = base;
    return result;
}
