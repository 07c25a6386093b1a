#include "tram/theory/store.h"

#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

Term store_node(Store *store, const Symbol *symbol, const Term *arguments, uint8_t flags)
{
    if (!symbol->arity && !flags)
        return TERM_CONSTANT(symbol->id);
    SortId sorts[ARITY_LIMIT];
    Node *node = heap_node(&store->heap, symbol->id, 0, symbol->arity);
    for (unsigned i = 0; i < symbol->arity; i++) {
        node->arguments[i] = term_follow(arguments[i]);
        sorts[i] = term_sort(store->signature, node->arguments[i]);
    }
    node->sort = symbol_sort(store->signature, symbol, sorts);
    node->flags = flags;
    return (Term)node;
}

Term store_leaf(const Pattern *pattern)
{
    if (pattern->kind == PATTERN_LITERAL)
        return pattern->literal;
    bool variable = pattern->kind == PATTERN_VARIABLE;
    Name name = variable ? pattern->variable->name : pattern->named_sort->name;
    return literal_new(variable ? SYMBOL_VARIABLE : SYMBOL_SORT_NAME, pattern->sort, name, strlen(name));
}

Term store_lasting(Term term)
{
    if (!term_is_node(term) || symbol_is_literal(term_symbol(term)))
        return term;
    stack_check();
    const Node *node = term_node(term);
    Node *copy = heap_lasting_node(node->symbol, node->sort, node->size);
    copy->flags = node->flags;
    for (unsigned i = 0; i < node->size; i++)
        copy->arguments[i] = store_lasting(node->arguments[i]);
    return (Term)copy;
}

static int compare_sequences(Store *store, const Symbol *symbol, Term left, Term right)
{
    size_t length = sequence_length(symbol, left);
    int order = ORDER(length, sequence_length(symbol, right));
    for (size_t i = 0; !order && i < length; i++)
        order = term_compare(store, sequence_at(symbol, left, i), sequence_at(symbol, right, i));
    return order;
}

int term_compare(Store *store, Term left, Term right)
{
    while (left != right) {
        if (term_is_small(left & right))
            return ORDER((int64_t)left, (int64_t)right);
        left = theory_view(store, left);
        right = theory_view(store, right);
        SymbolId id = term_symbol(left);
        if (id != term_symbol(right))
            return ORDER(id, term_symbol(right));
        if (symbol_is_literal(id))
            return literal_compare(left, right);
        if (id == SYMBOL_UNDER_WAY)
            return ORDER(left, right);

        const Symbol *symbol = store->signature->symbols[id];
        if (!symbol->arity)
            return 0;
        if (symbol->arity > 1)
            stack_check();
        if (symbol->theory & THEORY_ASSOC)
            return compare_sequences(store, symbol, left, right);
        const Term *ones = term_node(left)->arguments, *others = term_node(right)->arguments;
        for (unsigned i = 0; i + 1 < symbol->arity; i++) {
            int order = ones[i] == others[i] ? 0 : term_compare(store, ones[i], others[i]);
            if (order)
                return order;
        }
        left = ones[symbol->arity - 1];
        right = others[symbol->arity - 1];
    }
    return 0;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

uint64_t term_hash(Store *store, Term term)
{
    term = theory_view(store, term);
    SymbolId id = term_symbol(term);
    uint64_t hash = mix(0, term_key(term));
    if (!term_is_node(term) || id == SYMBOL_UNDER_WAY)
        return hash;
    if (symbol_is_literal(id))
        return XXH3_64bits_withSeed(term_literal(term)->bytes, term_literal(term)->length, hash);

    stack_check();
    const Symbol *symbol = store->signature->symbols[id];
    bool assoc = symbol->theory & THEORY_ASSOC;
    for (size_t i = 0, count = assoc ? sequence_length(symbol, term) : symbol->arity; i < count; i++)
        hash = mix(hash, term_hash(store, assoc ? sequence_at(symbol, term, i) : term_node(term)->arguments[i]));
    return hash;
}

bool term_is_settled(Term term)
{
    term = term_follow(term);
    if (!term_is_node(term))
        return true;
    stack_check();
    const Node *node = term_node(term);
    for (unsigned i = 0; i < (node->flags & NODE_TREE ? 2 : node->size); i++)
        if (!term_is_settled(node->arguments[i]))
            return false;
    return !(node->flags & NODE_UNREDUCED);
}

static int compare_entries(const void *left, const void *right, void *store)
{
    return term_compare(store, *(const Term *)left, *(const Term *)right);
}

void terms_sort(Store *store, Term *terms, size_t count)
{
    qsort_r(terms, count, sizeof *terms, compare_entries, store);
}
