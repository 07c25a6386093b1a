#include "tram/theory/store.h"

#include <string.h>

Term store_node(Store *store, const Symbol *symbol, const Term *arguments, uint8_t flags)
{
    if (!symbol->arity && !flags)
        return TERM_CONSTANT(symbol->id);
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++)
        sorts[i] = store_sort(store, arguments[i]);
    Node *node = heap_marked_node(&store->heap, symbol->id, store_sort_of(store, symbol, sorts), flags, symbol->arity);
    for (unsigned i = 0; i < symbol->arity; i++)
        node->arguments[i] = term_follow(arguments[i]);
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
