#include "tram/theory/bag.h"

#include "tram/theory/theory.h"

/* Up to this length, to build a bag again costs less than to copy a path for each of a few changes. */
enum { REBUILT_MOST = 64, ADDED_MOST = 16 };

static size_t index_at(const BagChange *change, size_t i)
{
    return (size_t)term_small(change->taken[i]);
}

static Term change_in_steps(Store *store, const Symbol *symbol, Term bag, const BagChange *change)
{
    for (size_t i = 0; i < change->taken_count; i++) {
        size_t index = index_at(change, i);
        for (size_t earlier = 0; earlier < i; earlier++)
            index -= index_at(change, earlier) < index_at(change, i);
        bag = sequence_remove(store, symbol, bag, index);
    }
    for (size_t i = 0; i < change->added_count; i++)
        bag = bag ? theory_combine(store, symbol, bag, change->added[i]) : change->added[i];
    return bag;
}

/* Whether the element would keep the bag in order, in place of the one at the index. It does if it has the same key. */
static bool fits_in_place(Store *store, const Symbol *symbol, Term bag, size_t index, Term element)
{
    Cursor cursor = sequence_is_tree(symbol, bag) ? sequence_cursor(symbol, bag, index) : (Cursor){index, bag, index};
    size_t leaf_length = sequence_length(symbol, cursor.leaf);
    if (index) {
        Term before =
            cursor.offset ? term_node(cursor.leaf)->arguments[cursor.offset - 1] : sequence_at(symbol, bag, index - 1);
        if (term_compare(store, before, element) > 0)
            return false;
    }
    if (index + 1 == sequence_length(symbol, bag))
        return true;
    Term after = cursor.offset + 1 < leaf_length ? term_node(cursor.leaf)->arguments[cursor.offset + 1]
                                                 : sequence_at(symbol, bag, index + 1);
    return term_compare(store, element, after) <= 0;
}

/* Returns the new count. */
static size_t insert_in_order(Store *store, Term *elements, size_t count, Term element)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (term_compare(store, elements[middle], element) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = count; i > low; i--)
        elements[i] = elements[i - 1];
    elements[low] = element;
    return count + 1;
}

/* Every added term is one element. */
static Term rebuild(Store *store, const Symbol *symbol, Term bag, const BagChange *change)
{
    Term elements[REBUILT_MOST + ADDED_MOST];
    uint64_t taken = 0;
    for (size_t i = 0; i < change->taken_count; i++)
        taken |= (uint64_t)1 << index_at(change, i);
    size_t count = 0, length = sequence_length(symbol, bag);
    for (size_t index = 0; index < length;) {
        Run run = sequence_run(symbol, &bag, index);
        for (size_t i = 0; i < run.count; i++, index++) {
            elements[count] = run.elements[i];
            count += !(taken >> index & 1);
        }
    }

    SortId sort = term_node(bag)->sort;
    bool keeps_sort = true;
    for (size_t i = 0; i < change->added_count; i++) {
        count = insert_in_order(store, elements, count, change->added[i]);
        keeps_sort &= store_fits(store, change->added[i], sort);
    }
    /* One element speaks only for the node that it is in. */
    keeps_sort &= count && (count <= FLAT_MOST || !symbol->nonempty);
    return sequence_of_sort(store, symbol, elements, count,
                            keeps_sort ? sequence_sort_of_part(store, symbol, bag, elements[0]) : SORT_UNIVERSAL);
}

/* As sequence_replace. It is the commonest step of a search, and a flat bag need only be copied. */
static Term replace(Store *store, const Symbol *symbol, Term bag, size_t index, Term element)
{
    const Node *old = term_node(bag);
    if (old->flags || !sequence_sort_of_part(store, symbol, bag, element) || !store_fits(store, element, old->sort))
        return sequence_replace(store, symbol, bag, index, element);
    Node *copy = heap_node(&store->heap, old->symbol, old->sort, old->size);
    copy_terms(copy->arguments, old->arguments, old->size);
    copy->arguments[index] = element;
    return (Term)copy;
}

static Term changed(Store *store, const Symbol *symbol, Term bag, const BagChange *change)
{
    Term identity = theory_identity(store, symbol);
    bool simple = term_has_top(bag, symbol) && !symbol_grouping_matters(symbol);
    for (size_t i = 0; simple && i < change->added_count; i++)
        simple = !term_has_top(change->added[i], symbol) && change->added[i] != identity;
    if (!simple || change->taken_count + change->added_count < 2)
        return change_in_steps(store, symbol, bag, change);
    if (change->taken_count == 1 && change->added_count == 1 &&
        fits_in_place(store, symbol, bag, index_at(change, 0), change->added[0]))
        return replace(store, symbol, bag, index_at(change, 0), change->added[0]);
    if (sequence_length(symbol, bag) <= REBUILT_MOST && change->added_count <= ADDED_MOST)
        return rebuild(store, symbol, bag, change);
    return change_in_steps(store, symbol, bag, change);
}

Term bag_change(Store *store, const Symbol *symbol, Term bag, const BagChange *change)
{
    bool only_takes_one = change->taken_count == 1 && !change->added_count;
    bag =
        only_takes_one ? sequence_remove(store, symbol, bag, index_at(change, 0)) : changed(store, symbol, bag, change);
    return bag ? bag : theory_identity(store, symbol);
}
