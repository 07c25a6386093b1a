#include "tram/theory/theory.h"

#include "tram/theory/sequence.h"
#include "tram/theory/value.h"

Term theory_make_identity(Store *store, const Symbol *symbol)
{
    const Pattern *identity = signature_import(store->signature, symbol->identity_source->attributes.identity);
    return store->signature->symbols[symbol->id]->identity = store_lasting(value_as_written(store, identity));
}

/* With `right id:`, `a (nil b)` is `(a nil) b` and so `a b`. Returns the argument without such an identity. */
static Term without_inner_identity(Store *store, const Symbol *symbol, Term term, int argument)
{
    if (!term_has_top(term, symbol) || !symbol_drops_from(symbol, argument))
        return term;
    size_t inner = argument ? 0 : sequence_length(symbol, term) - 1;
    return theory_is_identity(store, symbol, sequence_at(symbol, term, inner))
               ? sequence_remove(store, symbol, term, inner)
               : term;
}

Term theory_combine(Store *store, const Symbol *symbol, Term left, Term right)
{
    left = term_follow(left);
    right = term_follow(right);
    if (theory_is_identity(store, symbol, left) && symbol_drops_from(symbol, 0))
        return right;
    if (theory_is_identity(store, symbol, right) && symbol_drops_from(symbol, 1))
        return left;
    if (term_is_unreduced(left) || term_is_unreduced(right) || (term_is_raw(left) && term_has_top(left, symbol)) ||
        (term_is_raw(right) && term_has_top(right, symbol)))
        return store_node(store, symbol, (Term[]){left, right}, NODE_RAW);
    if (symbol_keeps_an_end(symbol)) {
        left = without_inner_identity(store, symbol, left, 0);
        right = without_inner_identity(store, symbol, right, 1);
    }
    if (!(symbol->theory & THEORY_COMM))
        return theory_of(symbol)->combine(store, symbol, left, right);

    size_t suspensions = store->suspensions_seen;
    left = term_is_provisional(left) && term_has_top(left, symbol) ? theory_view(store, left) : left;
    right = term_is_provisional(right) && term_has_top(right, symbol) ? theory_view(store, right) : right;
    Term combined = theory_of(symbol)->combine(store, symbol, left, right);
    return store->suspensions_seen == suspensions ? combined : sequence_make_provisional(symbol, combined);
}

static void spread_raw(Store *store, const Symbol *symbol, Term term)
{
    stack_check();
    for (term = term_follow(term); term_has_top(term, symbol) && term_is_raw(term);
         term = term_follow(term_node(term)->arguments[1]))
        spread_raw(store, symbol, term_node(term)->arguments[0]);
    if (!theory_is_identity(store, symbol, term))
        sequence_spread(store, symbol, term);
}

static Term view_raw(Store *store, const Symbol *symbol, Term term)
{
    Term *elements = store->heap.top;
    for (int i = 0; i < 2; i++) {
        Term argument = term_follow(term_node(term)->arguments[i]);
        if (symbol->theory & THEORY_ASSOC)
            spread_raw(store, symbol, argument);
        else if (!theory_is_identity(store, symbol, argument) || !symbol_drops_from(symbol, i))
            heap_root(&store->heap, argument);
    }
    size_t count = (size_t)(store->heap.top - elements);
    /* An element that is reduced later may turn into several, or into the identity. */
    for (size_t i = 0; i < count; i++)
        store->suspensions_seen += term_is_unreduced(elements[i]);
    if (symbol->theory & THEORY_COMM)
        terms_sort(store, elements, count);
    Term view = count ? sequence_of(store, symbol, elements, count) : theory_identity(store, symbol);
    store->heap.top = elements;
    return count == 1 ? theory_view(store, view) : view;
}

static Term view_provisional(Store *store, const Symbol *symbol, Term term)
{
    Term *elements = store->heap.top;
    if (symbol->theory & THEORY_ASSOC)
        sequence_spread(store, symbol, term);
    else
        for (int i = 0; i < 2; i++)
            heap_root(&store->heap, term_node(term)->arguments[i]);
    size_t count = (size_t)(store->heap.top - elements), in_order = 1;
    while (in_order < count && term_compare(store, elements[in_order - 1], elements[in_order]) <= 0)
        in_order++;
    if (in_order < count) {
        terms_sort(store, elements, count);
        uint8_t untried = term_node(term)->flags & NODE_UNTRIED;
        SortId sort = term_node(term)->sort;
        term = sequence_make_provisional(symbol, sequence_of(store, symbol, elements, count));
        term_node(term)->flags |= untried;
        term_node(term)->sort = sort;
    }
    store->heap.top = elements;
    return term;
}

Term theory_view_marked(Store *store, Term term)
{
    term = term_follow(term);
    if (term_is_provisional(term))
        return view_provisional(store, store_symbol(store, term), term);
    store->suspensions_seen += term_is_unreduced(term);
    const Symbol *symbol = term_is_raw(term) ? store_symbol(store, term) : NULL;
    return symbol && symbol_has_theory(symbol) ? view_raw(store, symbol, term) : term;
}
