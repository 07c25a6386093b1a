#include "tram/theory/sequence.h"

#include <assert.h>
#include <stdlib.h>

enum {
    SORT_UNKNOWN = SORT_UNIVERSAL,
    HEIGHT_MOST = 80, /* of an AVL tree of 2^52 elements */
    FINGERED = 128    /* and the side of the finger: what such a node has in place of a height */
};

static Term part(Term tree, int which)
{
    return term_node(tree)->arguments[which];
}

static int height(const Symbol *symbol, Term sequence)
{
    return sequence_is_tree(symbol, sequence) ? (int)(term_small(part(sequence, TREE_MEASURES)) & 0xff) : 0;
}

static Term measures(size_t length, int height)
{
    return term_of_small((int64_t)(length << 8) | height);
}

static inline SortId joint_sort(const Store *store, const Symbol *symbol, Term left, Term right)
{
    assert(symbol->arity == 2);
    SortId sorts[2] = {store_sort(store, left), store_sort(store, right)};
    return store_sort_of(store, symbol, sorts);
}

static SortId fold_sorts(const Store *store, const Symbol *symbol, const Term *elements, size_t count)
{
    assert(symbol->arity == 2);
    SortId sort = store_sort(store, elements[count - 1]), last[2] = {SORT_UNKNOWN, SORT_UNKNOWN};
    for (size_t i = count - 1; i-- > 0;) {
        SortId element = store_sort(store, elements[i]);
        if (element != last[0] || sort != last[1]) {
            last[0] = element;
            last[1] = sort;
            sort = store_sort_of(store, symbol, last);
        }
    }
    return sort;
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

static inline Term branch(Store *store, const Symbol *symbol, Term left, Term right, SortId sort, int height)
{
    size_t length = sequence_length(symbol, left) + sequence_length(symbol, right);
    Term front = sequence_first(symbol, left);
    if (length >> 52)
        fault_raise(FAULT_MEMORY);
    Node *node = heap_marked_node(&store->heap, symbol->id, sort, NODE_TREE, TREE_SIZE);
    node->arguments[TREE_LEFT] = left;
    node->arguments[TREE_RIGHT] = right;
    node->arguments[TREE_FIRST] = front;
    node->arguments[TREE_MEASURES] = measures(length, height);
    return (Term)node;
}

static Term tree(Store *store, const Symbol *symbol, Term left, Term right)
{
    int taller = height(symbol, left) > height(symbol, right) ? height(symbol, left) : height(symbol, right);
    assert(taller < HEIGHT_MOST && abs(height(symbol, left) - height(symbol, right)) <= 1);
    return branch(store, symbol, left, right, joint_sort(store, symbol, left, right), taller + 1);
}

Term sequence_of_sort(Store *store, const Symbol *symbol, const Term *elements, size_t count, SortId sort)
{
    if (count <= FLAT_MOST)
        return flat(store, symbol, elements, count, sort);
    Term left = sequence_of_sort(store, symbol, elements, count / 2, sort);
    return tree(store, symbol, left, sequence_of_sort(store, symbol, elements + count / 2, count - count / 2, sort));
}

Term sequence_of(Store *store, const Symbol *symbol, const Term *elements, size_t count)
{
    return sequence_of_sort(store, symbol, elements, count, SORT_UNKNOWN);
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

static Term join(Store *store, const Symbol *symbol, Term left, Term right);

static inline Term without_fingers(Store *store, const Symbol *symbol, Term sequence)
{
    if (height(symbol, sequence) < FINGERED)
        return sequence;
    return join(store, symbol, part(sequence, TREE_LEFT), part(sequence, TREE_RIGHT));
}

static Term join(Store *store, const Symbol *symbol, Term left, Term right)
{
    if (!left || !right)
        return left ? left : right;
    left = without_fingers(store, symbol, left);
    right = without_fingers(store, symbol, right);
    int lean = height(symbol, left) - height(symbol, right);
    /* A lone element goes all the way down, to share a flat node. */
    if (lean > 1 || (lean > 0 && !term_has_top(right, symbol)))
        return balance(store, symbol, part(left, TREE_LEFT), join(store, symbol, part(left, TREE_RIGHT), right));
    if (lean < -1 || (lean < 0 && !term_has_top(left, symbol)))
        return balance(store, symbol, join(store, symbol, left, part(right, TREE_LEFT)), part(right, TREE_RIGHT));
    if (sequence_is_tree(symbol, left) || sequence_is_tree(symbol, right) ||
        sequence_length(symbol, left) + sequence_length(symbol, right) > FLAT_MOST)
        return tree(store, symbol, left, right);
    Term elements[FLAT_MOST];
    size_t count = copy_flat(symbol, left, elements);
    count += copy_flat(symbol, right, elements + count);
    return flat(store, symbol, elements, count, joint_sort(store, symbol, left, right));
}

/* A flat node without the element at the index. */
static inline Term leaf_remove(Store *store, const Symbol *symbol, Term leaf, size_t index)
{
    if (!term_has_top(leaf, symbol))
        return TERM_NONE;
    const Term *old = term_node(leaf)->arguments;
    size_t count = term_node(leaf)->size - 1U;
    if (count == 1)
        return old[!index];
    Node *node = heap_node(&store->heap, symbol->id, sequence_sort_of_part(store, symbol, leaf, old[!index]), count);
    copy_terms(node->arguments, old, index);
    copy_terms(node->arguments + index, old + index + 1, count - index);
    if (node->sort == SORT_UNKNOWN)
        node->sort = fold_sorts(store, symbol, node->arguments, count);
    return (Term)node;
}

/* A flat node, or a lone element, with another at the index. There must be room for it. */
static inline Term leaf_insert(Store *store, const Symbol *symbol, Term leaf, size_t index, Term element)
{
    const Term *old = term_has_top(leaf, symbol) ? term_node(leaf)->arguments : &leaf;
    size_t count = sequence_length(symbol, leaf);
    SortId sort = index ? joint_sort(store, symbol, leaf, element) : joint_sort(store, symbol, element, leaf);
    Node *node = heap_node(&store->heap, symbol->id, sort, count + 1);
    copy_terms(node->arguments, old, index);
    node->arguments[index] = element;
    copy_terms(node->arguments + index + 1, old + index, count - index);
    if (node->sort == SORT_UNKNOWN)
        node->sort = fold_sorts(store, symbol, node->arguments, count + 1);
    return (Term)node;
}

static Term leaf_replace(Store *store, const Symbol *symbol, Term leaf, size_t index, Term element)
{
    if (!term_has_top(leaf, symbol))
        return element;
    const Node *old = term_node(leaf);
    SortId sort = sequence_sort_of_part(store, symbol, leaf, old->arguments[!index]);
    Node *node = heap_node(&store->heap, symbol->id, sort, old->size);
    copy_terms(node->arguments, old->arguments, old->size);
    node->arguments[index] = element;
    if (!sort || joint_sort(store, symbol, leaf, element) != sort)
        node->sort = fold_sorts(store, symbol, node->arguments, old->size);
    return (Term)node;
}

static Term leaf_split(Store *store, const Symbol *symbol, Term leaf, size_t index, Term element)
{
    /* A sequence that grows at one end leaves full nodes behind it. */
    if (index == 0 || index == FLAT_MOST)
        return index ? tree(store, symbol, leaf, element) : tree(store, symbol, element, leaf);
    Term elements[FLAT_MOST + 1];
    copy_terms(elements, term_node(leaf)->arguments, index);
    elements[index] = element;
    copy_terms(elements + index + 1, term_node(leaf)->arguments + index, FLAT_MOST - index);
    return sequence_of(store, symbol, elements, FLAT_MOST + 1);
}

/* One change at one index: an element is taken out, or put in, or both. `removed` is 0 or 1. */
static inline Term edit_leaf(Store *store, const Symbol *symbol, Term leaf, size_t index, size_t removed, Term element)
{
    if (!element)
        return leaf_remove(store, symbol, leaf, index);
    if (removed)
        return leaf_replace(store, symbol, leaf, index, element);
    if (!leaf)
        return element;
    return sequence_length(symbol, leaf) < FLAT_MOST ? leaf_insert(store, symbol, leaf, index, element)
                                                     : leaf_split(store, symbol, leaf, index, element);
}

/* Whether a part of a tree can take the place of another with no change above it but in length. */
static inline bool is_alike(const Symbol *symbol, Term one, Term other)
{
    return term_has_top(one, symbol) && term_has_top(other, symbol) && term_node(one)->sort == term_node(other)->sort &&
           height(symbol, one) == height(symbol, other);
}

/* Copies the path to the index. Nearly always only the leaf needs thought, and each node above it gets one new part. */
static Term edit_tree(Store *store, const Symbol *symbol, Term sequence, size_t index, size_t removed, Term element)
{
    const Node *path[HEIGHT_MOST];
    bool went_right[HEIGHT_MOST];
    size_t depth = 0;
    sequence = without_fingers(store, symbol, sequence);
    for (; sequence_is_tree(symbol, sequence); depth++) {
        size_t middle = sequence_length(symbol, part(sequence, TREE_LEFT));
        path[depth] = term_node(sequence);
        went_right[depth] = index >= middle;
        sequence = part(sequence, index >= middle ? TREE_RIGHT : TREE_LEFT);
        index -= index >= middle ? middle : 0;
    }
    Term edited = edit_leaf(store, symbol, sequence, index, removed, element);

    /* Two leaves that have become few enough are made one. */
    while (depth && (!is_alike(symbol, sequence, edited) ||
                     sequence_length(symbol, (Term)path[depth - 1]) - removed <= FLAT_MOST)) {
        sequence = (Term)path[--depth];
        edited = went_right[depth] ? join(store, symbol, part(sequence, TREE_LEFT), edited)
                                   : join(store, symbol, edited, part(sequence, TREE_RIGHT));
    }
    Term front = depth ? sequence_first(symbol, edited) : TERM_NONE;
    Term growth = measures((element != TERM_NONE) - removed, 0) - measures(0, 0);
    while (depth--) {
        const Term *old = path[depth]->arguments;
        Node *node = heap_marked_node(&store->heap, symbol->id, path[depth]->sort, NODE_TREE, TREE_SIZE);
        node->arguments[TREE_LEFT] = went_right[depth] ? old[TREE_LEFT] : edited;
        node->arguments[TREE_RIGHT] = went_right[depth] ? edited : old[TREE_RIGHT];
        node->arguments[TREE_FIRST] = front = went_right[depth] ? old[TREE_FIRST] : front;
        node->arguments[TREE_MEASURES] = old[TREE_MEASURES] + growth;
        edited = (Term)node;
    }
    return edited;
}

static inline Term edit(Store *store, const Symbol *symbol, Term sequence, size_t index, size_t removed, Term element)
{
    return sequence_is_tree(symbol, sequence) ? edit_tree(store, symbol, sequence, index, removed, element)
                                              : edit_leaf(store, symbol, sequence, index, removed, element);
}

/* Fingers. `side` is TREE_LEFT or TREE_RIGHT. */

/* A list that is soon to be one flat node is better without. A bag is seldom changed at an end twice in a row. */
static bool takes_fingers(const Symbol *symbol, Term sequence)
{
    return sequence_length(symbol, sequence) > FLAT_MOST + 1 && !(symbol->theory & THEORY_COMM);
}

static Term with_finger(Store *store, const Symbol *symbol, Term body, int side, Term finger)
{
    if (!body || !finger)
        return body ? body : finger;
    Term left = side == TREE_LEFT ? finger : body, right = side == TREE_LEFT ? body : finger;
    return branch(store, symbol, left, right, joint_sort(store, symbol, left, right), FINGERED + side);
}

/* A node that has a finger, with a part on that side that has grown by so many elements. */
static inline __attribute__((always_inline)) Term with_part(Store *store, const Symbol *symbol, Term old, int side,
                                                            Term changed, int growth)
{
    Term other = part(old, !side), was = part(old, side);
    if (!changed)
        return other;
    Term left = side == TREE_LEFT ? changed : other, right = side == TREE_LEFT ? other : changed;
    bool alike =
        term_has_top(changed, symbol) && term_has_top(was, symbol) && term_node(changed)->sort == term_node(was)->sort;
    SortId sort = alike ? term_node(old)->sort : joint_sort(store, symbol, left, right);
    Node *node = heap_marked_node(&store->heap, symbol->id, sort, NODE_TREE, TREE_SIZE);
    node->arguments[TREE_LEFT] = left;
    node->arguments[TREE_RIGHT] = right;
    node->arguments[TREE_FIRST] = side == TREE_LEFT ? sequence_first(symbol, left) : part(old, TREE_FIRST);
    node->arguments[TREE_MEASURES] = part(old, TREE_MEASURES) + measures((size_t)growth, 0) - measures(0, 0);
    return (Term)node;
}

/* Takes the leaf at that end out of a balanced tree, and returns the rest. */
static Term split_off_leaf(Store *store, const Symbol *symbol, Term sequence, int side, Term *leaf)
{
    if (!sequence_is_tree(symbol, sequence)) {
        *leaf = sequence;
        return TERM_NONE;
    }
    Term near = split_off_leaf(store, symbol, part(sequence, side), side, leaf), far = part(sequence, !side);
    return side == TREE_LEFT ? join(store, symbol, near, far) : join(store, symbol, far, near);
}

static inline Term leaf_remove_end(Store *store, const Symbol *symbol, Term leaf, int side)
{
    return leaf_remove(store, symbol, leaf, side == TREE_LEFT ? 0 : sequence_length(symbol, leaf) - 1);
}

static Term remove_end(Store *store, const Symbol *symbol, Term list, int side)
{
    int mark = height(symbol, list);
    if (mark == FINGERED + side || !mark) {
        Term leaf = leaf_remove_end(store, symbol, mark ? part(list, side) : list, side);
        return mark ? with_part(store, symbol, list, side, leaf, -1) : leaf;
    }
    if (mark >= FINGERED)
        return with_part(store, symbol, list, side, remove_end(store, symbol, part(list, side), side), -1);
    Term leaf, body = split_off_leaf(store, symbol, list, side, &leaf);
    return with_finger(store, symbol, body, side, leaf_remove_end(store, symbol, leaf, side));
}

static Term add_to_end(Store *store, const Symbol *symbol, Term list, int side, Term element)
{
    int mark = height(symbol, list);
    if (mark == FINGERED + !side)
        return with_part(store, symbol, list, side, add_to_end(store, symbol, part(list, side), side, element), 1);
    Term end = mark >= FINGERED ? part(list, side) : list;
    size_t length = sequence_length(symbol, end);
    if (length >= FLAT_MOST || sequence_is_tree(symbol, end))
        return with_finger(store, symbol, without_fingers(store, symbol, list), side, element);
    Term leaf = leaf_insert(store, symbol, end, side == TREE_LEFT ? 0 : length, element);
    return mark ? with_part(store, symbol, list, side, leaf, 1) : leaf;
}

static inline Term join_element(Store *store, const Symbol *symbol, Term sequence, int side, Term element)
{
    if (takes_fingers(symbol, sequence))
        return add_to_end(store, symbol, sequence, side, element);
    return edit(store, symbol, sequence, side == TREE_LEFT ? 0 : sequence_length(symbol, sequence), 0, element);
}

Term sequence_join(Store *store, const Symbol *symbol, Term left, Term right)
{
    if (term_has_top(left, symbol) && right && !term_has_top(right, symbol))
        return join_element(store, symbol, left, TREE_RIGHT, right);
    if (term_has_top(right, symbol) && left && !term_has_top(left, symbol))
        return join_element(store, symbol, right, TREE_LEFT, left);
    return join(store, symbol, left, right);
}

static Term slice(Store *store, const Symbol *symbol, Term sequence, size_t start, size_t end)
{
    if (start >= end)
        return TERM_NONE;
    if (end - start == sequence_length(symbol, sequence))
        return sequence;
    if (!sequence_is_tree(symbol, sequence))
        return flat(store, symbol, term_node(sequence)->arguments + start, end - start,
                    sequence_sort_of_part(store, symbol, sequence, term_node(sequence)->arguments[start]));
    size_t middle = sequence_length(symbol, part(sequence, TREE_LEFT));
    Term left = slice(store, symbol, part(sequence, TREE_LEFT), start, end < middle ? end : middle);
    Term right = slice(store, symbol, part(sequence, TREE_RIGHT), start > middle ? start - middle : 0,
                       end > middle ? end - middle : 0);
    return join(store, symbol, left, right);
}

Term sequence_slice(Store *store, const Symbol *symbol, Term sequence, size_t start, size_t end)
{
    size_t length = sequence_length(symbol, sequence);
    if (start < end && end - start + 1 == length)
        return sequence_remove(store, symbol, sequence, start ? 0 : end);
    return sequence_part_of(symbol, sequence, slice(store, symbol, sequence, start, end));
}

Term sequence_remove(Store *store, const Symbol *symbol, Term sequence, size_t index)
{
    bool at_finger = takes_fingers(symbol, sequence) && (!index || index + 1 == sequence_length(symbol, sequence));
    Term rest = at_finger ? remove_end(store, symbol, sequence, index ? TREE_RIGHT : TREE_LEFT)
                          : edit(store, symbol, sequence, index, 1, TERM_NONE);
    return sequence_part_of(symbol, sequence, rest);
}

Term sequence_replace(Store *store, const Symbol *symbol, Term sequence, size_t index, Term element)
{
    return edit(store, symbol, sequence, index, 1, element);
}

Cursor sequence_cursor(const Symbol *symbol, Term sequence, size_t index)
{
    size_t offset = index;
    while (sequence_is_tree(symbol, sequence)) {
        size_t middle = sequence_length(symbol, part(sequence, TREE_LEFT));
        sequence = part(sequence, offset < middle ? TREE_LEFT : TREE_RIGHT);
        offset -= offset < middle ? 0 : middle;
    }
    return (Cursor){index, sequence, offset};
}

Term *sequence_copy(const Symbol *symbol, Term sequence, size_t start, size_t end, Term *room)
{
    while (sequence_is_tree(symbol, sequence)) {
        size_t middle = sequence_length(symbol, part(sequence, TREE_LEFT));
        if (start < middle && end > middle)
            room = sequence_copy(symbol, part(sequence, TREE_LEFT), start, middle, room);
        if (end <= middle) {
            sequence = part(sequence, TREE_LEFT);
            continue;
        }
        sequence = part(sequence, TREE_RIGHT);
        start = start > middle ? start - middle : 0;
        end -= middle;
    }
    const Term *elements = term_has_top(sequence, symbol) ? term_node(sequence)->arguments : &sequence;
    memcpy(room, elements + start, (end - start) * sizeof(Term));
    return room + (end - start);
}

Term *sequence_spread(Store *store, const Symbol *symbol, Term sequence)
{
    Term *start = store->heap.top;
    if (sequence_is_tree(symbol, sequence)) {
        sequence_spread(store, symbol, part(sequence, TREE_LEFT));
        sequence_spread(store, symbol, part(sequence, TREE_RIGHT));
        return start;
    }
    const Term *elements = term_has_top(sequence, symbol) ? term_node(sequence)->arguments : &sequence;
    for (size_t i = 0, count = sequence_length(symbol, sequence); i < count; i++)
        heap_root(&store->heap, elements[i]);
    return start;
}

typedef struct {
    Store *store;
    Term term;
    bool met; /* a search for a term that is there always compares it with its equal */
} Sought;

static inline bool is_less(void *context, Term element)
{
    Sought *sought = context;
    int order = term_compare(sought->store, element, sought->term);
    sought->met |= order == 0;
    return order < 0;
}

size_t sequence_find(Store *store, const Symbol *symbol, Term sequence, Term element)
{
    return sequence_search(symbol, sequence, is_less, &(Sought){store, .term = element}).index;
}

static Term insert(Store *store, const Symbol *symbol, Term sequence, Term element, bool cancel)
{
    Sought sought = {store, .term = element};
    size_t index = sequence_search(symbol, sequence, is_less, &sought).index;
    bool paired = cancel && sought.met;
    store->repeats += sought.met;
    store->latest_insertion = index;
    return paired ? edit(store, symbol, sequence, index, 1, TERM_NONE)
                  : edit(store, symbol, sequence, index, 0, element);
}

Term sequence_merge(Store *store, const Symbol *symbol, Term left, Term right, bool cancel)
{
    size_t many = sequence_length(symbol, left), few = sequence_length(symbol, right);
    if (many < few)
        return sequence_merge(store, symbol, right, left, cancel);
    if (few <= 1 + many / FLAT_MOST) {
        for (size_t i = 0; i < few; i++)
            left = insert(store, symbol, left, sequence_at(symbol, right, i), cancel);
        return left;
    }

    Term *base = sequence_spread(store, symbol, left), *middle = sequence_spread(store, symbol, right);
    Term *merged = store->heap.top;
    for (Term *one = base, *other = middle; one < middle || other < merged;) {
        int order = one == middle ? 1 : other == merged ? -1 : term_compare(store, *one, *other);
        store->repeats += order == 0;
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
