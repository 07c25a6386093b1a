#include "tram/theory/theory.h"

#include "tram/theory/sequence.h"

Term theory_term_of(Store *store, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return store_leaf(pattern);
    stack_check();
    Term *arguments = NEW_ARRAY(Term, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
        arguments[i] = theory_term_of(store, pattern->arguments[i]);
    return store_node(store, pattern->symbol, arguments, symbol_has_theory(pattern->symbol) ? NODE_RAW : 0);
}

Term theory_identity(Store *store, const Symbol *symbol)
{
    if (!symbol->identity && symbol->identity_source) {
        const Pattern *identity = signature_import(store->signature, symbol->identity_source->attributes.identity);
        store->signature->symbols[symbol->id]->identity = store_lasting(theory_term_of(store, identity));
    }
    return symbol->identity;
}

static bool is_identity(Store *store, const Symbol *symbol, Term term)
{
    if (!symbol->identity_source)
        return false;
    Term identity = theory_identity(store, symbol);
    return term_key(term) == term_key(identity) && term_equal(store, term, identity);
}

Term theory_combine(Store *store, const Symbol *symbol, Term left, Term right)
{
    left = term_follow(left);
    right = term_follow(right);
    if (is_identity(store, symbol, left))
        return right;
    if (is_identity(store, symbol, right))
        return left;
    if (term_is_unreduced(left) || term_is_unreduced(right) || (term_is_raw(left) && term_has_top(left, symbol)) ||
        (term_is_raw(right) && term_has_top(right, symbol)))
        return store_node(store, symbol, (Term[]){left, right}, NODE_RAW);
    return theory_of(symbol)->combine(store, symbol, left, right);
}

static void spread_raw(Store *store, const Symbol *symbol, Term term)
{
    stack_check();
    for (term = term_follow(term); term_has_top(term, symbol) && term_is_raw(term);
         term = term_follow(term_node(term)->arguments[1]))
        spread_raw(store, symbol, term_node(term)->arguments[0]);
    if (!is_identity(store, symbol, term))
        sequence_spread(store, symbol, term);
}

Term theory_view_raw(Store *store, Term term)
{
    term = term_follow(term);
    const Symbol *symbol = term_is_raw(term) ? store_symbol(store, term) : NULL;
    if (!symbol || !symbol_has_theory(symbol))
        return term;

    Term *elements = store->heap.top;
    for (int i = 0; i < 2; i++) {
        Term argument = term_follow(term_node(term)->arguments[i]);
        if (symbol->theory & THEORY_ASSOC)
            spread_raw(store, symbol, argument);
        else if (!is_identity(store, symbol, argument))
            heap_root(&store->heap, argument);
    }
    size_t count = (size_t)(store->heap.top - elements);
    if (symbol->theory & THEORY_COMM)
        terms_sort(store, elements, count);
    Term view = count ? sequence_of(store, symbol, elements, count) : theory_identity(store, symbol);
    store->heap.top = elements;
    return count == 1 ? theory_view(store, view) : view;
}
