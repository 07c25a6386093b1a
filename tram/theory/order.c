/* The order of terms: by top symbol, then by the number of arguments, then by the arguments from left to right.
 *
 * It is what keeps an AC term sorted, and it is also the test for equality. Two large
 * terms that prove equal are noted, so that parts which they share many times are compared once. */
#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

#include <stdlib.h>

/* A note is good for one pair of terms, so it is worth less than one of a hash. */
enum { STEPS_WORTH_NOTING = 200 };

static inline int compare_parts(Store *store, Term one, Term other)
{
    return one == other ? 0 : term_compare(store, one, other);
}

static __attribute__((noinline)) int compare_trees(Store *store, Term left, Term right)
{
    const Symbol *symbol = store_symbol(store, left);
    size_t length = sequence_length(symbol, left);
    int order = ORDER(length, sequence_length(symbol, right));
    for (size_t done = 0; !order && done < length;) {
        Run one = sequence_run(symbol, &left, done), other = sequence_run(symbol, &right, done);
        for (size_t i = 0; !order && i < one.count && i < other.count; i++, done++, store->steps++)
            order = compare_parts(store, one.elements[i], other.elements[i]);
    }
    return order;
}

/* Whether they are reduced applications of one symbol that differ only in their arguments. */
static inline bool are_alike(Term left, Term right)
{
    return term_is_node(left | right) && memcmp(term_node(left), term_node(right), sizeof(Node)) == 0 &&
           !term_node(left)->flags && term_node(left)->size && term_node(left)->symbol >= SYMBOL_FALSE;
}

/* A flat sequence compares as a free term does, once the lengths agree. The loop follows the last argument. */
static inline int compare_nodes(Store *store, Term left, Term right)
{
    for (; left != right; store->steps++) {
        if (term_is_small(left & right))
            return ORDER((int64_t)left, (int64_t)right);
        if (!are_alike(left, right)) {
            left = theory_view(store, left);
            right = theory_view(store, right);
            SymbolId id = term_symbol(left);
            if (id != term_symbol(right))
                return ORDER(id, term_symbol(right));
            if (id < SYMBOL_FALSE)
                return id == SYMBOL_UNDER_WAY ? ORDER(left, right) : literal_compare(left, right);
            if (!term_is_node(left) || !term_node(left)->size)
                return 0;
            if ((term_node(left)->flags | term_node(right)->flags) & NODE_TREE)
                return compare_trees(store, left, right);
            if (term_node(left)->size != term_node(right)->size)
                return ORDER(term_node(left)->size, term_node(right)->size);
        }
        const Term *ones = term_node(left)->arguments, *others = term_node(right)->arguments;
        for (const Term *last = ones + term_node(left)->size - 1; ones < last; ones++, others++) {
            int order = compare_parts(store, *ones, *others);
            if (order)
                return order;
        }
        left = *ones;
        right = *others;
    }
    return 0;
}

static __attribute__((noinline)) int compare_deeply(Store *store, Term left, Term right)
{
    if (symbol_is_literal(term_symbol(left)) && term_symbol(left) == term_symbol(right))
        return literal_compare(left, right);
    if (notes_on(&store->equals, &store->heap, left) == right)
        return 0;
    store_check_stack(store);
    size_t steps = store->steps, suspensions = store->suspensions_seen;
    int order = compare_nodes(store, left, right);
    if (!order && store->steps - steps >= STEPS_WORTH_NOTING && store->suspensions_seen == suspensions) {
        notes_add(&store->equals, &store->heap, left, right, right);
        store->steps = steps + 1;
    }
    return order;
}

enum { ORDER_UNKNOWN = 2 };

/* The order as far as the tops show it. 0 means equal words, or applications that may differ in their arguments. */
static inline int compare_tops(Term left, Term right)
{
    if (!term_is_node(left) && !term_is_node(right))
        return compare_words(left, right);
    if ((term_is_node(left) && term_node(left)->flags) || (term_is_node(right) && term_node(right)->flags))
        return ORDER_UNKNOWN;
    if (!term_is_node(left | right))
        return term_symbol(left) == term_symbol(right) ? ORDER_UNKNOWN : ORDER(term_symbol(left), term_symbol(right));
    const Node *one = term_node(left), *other = term_node(right);
    if (one->symbol != other->symbol)
        return ORDER(one->symbol, other->symbol);
    return one->symbol < SYMBOL_FALSE ? ORDER_UNKNOWN : ORDER(one->size, other->size);
}

/* The same, with a look at those arguments that are numbers or constants. 0 means equal. */
static inline int compare_shallowly(Term left, Term right)
{
    int order = compare_tops(left, right);
    for (unsigned i = 0; !order && term_is_node(left) && i < term_node(left)->size; i++) {
        Term one = term_node(left)->arguments[i], other = term_node(right)->arguments[i];
        if (one != other)
            order = term_is_node(one) || term_is_node(other) ? ORDER_UNKNOWN : compare_words(one, other);
    }
    return order;
}

/* Most comparisons are decided within two levels of the top, where they need no notes and no check of the stack. */
int term_compare(Store *store, Term left, Term right)
{
    int order = compare_tops(left, right);
    for (unsigned i = 0; !order && term_is_node(left) && i < term_node(left)->size; i++) {
        Term one = term_node(left)->arguments[i], other = term_node(right)->arguments[i];
        if (one != other)
            order = compare_shallowly(one, other);
    }
    return order == ORDER_UNKNOWN ? compare_deeply(store, left, right) : order;
}

static int compare_entries(const void *left, const void *right, void *store)
{
    return term_compare(store, *(const Term *)left, *(const Term *)right);
}

void terms_sort(Store *store, Term *terms, size_t count)
{
    qsort_r(terms, count, sizeof *terms, compare_entries, store);
}
