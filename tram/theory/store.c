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

static inline int compare_parts(Store *store, Term one, Term other)
{
    if (one == other || term_is_small(one & other))
        return ORDER((int64_t)one, (int64_t)other);
    stack_check();
    return term_compare(store, one, other);
}

static __attribute__((noinline)) int compare_trees(Store *store, Term left, Term right)
{
    const Symbol *symbol = store_symbol(store, left);
    size_t length = sequence_length(symbol, left);
    int order = ORDER(length, sequence_length(symbol, right));
    for (size_t done = 0; !order && done < length;) {
        Run one = sequence_run(symbol, &left, done), other = sequence_run(symbol, &right, done);
        for (size_t i = 0; !order && i < one.count && i < other.count; i++, done++)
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

/* A flat sequence compares as a free term does, once the lengths agree. */
int term_compare(Store *store, Term left, Term right)
{
    while (left != right) {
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

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_into(Store *store, uint64_t hash, Term term);

static uint64_t hash_arguments(Store *store, uint64_t hash, const Node *node)
{
    for (unsigned i = 0, count = node->flags & NODE_TREE ? 2 : node->size; i < count; i++) {
        Term argument = node->arguments[i];
        if (!term_is_node(argument)) {
            hash = mix(hash, argument);
            continue;
        }
        stack_check();
        bool part = node->flags & NODE_TREE && term_node(argument)->symbol == node->symbol;
        hash = part ? hash_arguments(store, hash, term_node(argument)) : hash_into(store, hash, argument);
    }
    return hash;
}

static uint64_t hash_into(Store *store, uint64_t hash, Term term)
{
    term = theory_view(store, term);
    SymbolId id = term_symbol(term);
    hash = mix(hash, term_key(term));
    if (!term_is_node(term) || id == SYMBOL_UNDER_WAY)
        return hash;
    return symbol_is_literal(id) ? XXH3_64bits_withSeed(term_literal(term)->bytes, term_literal(term)->length, hash)
                                 : hash_arguments(store, hash, term_node(term));
}

uint64_t term_hash(Store *store, Term term)
{
    return hash_into(store, 0, term);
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
