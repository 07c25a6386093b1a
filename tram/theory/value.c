#include "tram/theory/value.h"

#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

/* Most terms are small, and for those a table of shared parts would cost more than it saves. */
enum { NODES_BEFORE_SHARING = 64 };

typedef struct {
    Store *store;
    Names *names;
    size_t nodes;
    Map done;
} Conversion;

static const Pattern *export_leaf(const Conversion *conversion, Term leaf)
{
    const Signature *signature = conversion->store->signature;
    SymbolId id = term_symbol(leaf);
    const Sort *sort = id == SYMBOL_VARIABLE || id == SYMBOL_SORT_NAME
                           ? signature_sort_numbered(signature, term_literal(leaf)->sort)
                           : NULL;
    if (!sort)
        return pattern_of_literal(leaf);
    if (id == SYMBOL_SORT_NAME)
        return pattern_of_sort(signature, sort);
    return pattern_of_variable(signature, NEW(Variable, name_of(conversion->names, term_literal(leaf)->bytes), sort));
}

static const Pattern *export(Conversion *conversion, Term term);

static Pattern *export_application(Conversion *conversion, const Symbol *symbol, Term term)
{
    const Signature *signature = conversion->store->signature;
    if (!(symbol->theory & THEORY_ASSOC)) {
        Pattern *application = pattern_new(PATTERN_APPLICATION, symbol->arity);
        application->symbol = symbol;
        for (unsigned i = 0; i < symbol->arity; i++)
            application->arguments[i] = export(conversion, term_node(term)->arguments[i]);
        signature_resolve(signature, application);
        return application;
    }
    size_t index = sequence_length(symbol, term) - 1;
    const Pattern *rest = export(conversion, sequence_at(symbol, term, index));
    while (index-- > 0)
        rest = pattern_join(signature, symbol, export(conversion, sequence_at(symbol, term, index)), rest);
    return (Pattern *)rest;
}

static const Pattern *export(Conversion *conversion, Term term)
{
    term = term_follow(term);
    if (symbol_is_literal(term_symbol(term)))
        return export_leaf(conversion, term);
    bool shares = ++conversion->nodes > NODES_BEFORE_SHARING;
    Pattern *pattern = shares ? map_get(&conversion->done, (void *)term) : NULL;
    if (pattern)
        return pattern;
    stack_check();
    pattern = export_application(conversion, store_symbol(conversion->store, term), term);
    pattern->sort = store_sort(conversion->store, term);
    if (shares)
        map_put(&conversion->done, (void *)term, pattern);
    return pattern;
}

const Pattern *value_export(Store *store, Names *names, Term term)
{
    return export(&(Conversion){store, .names = names}, term);
}

static Term import(Conversion *conversion, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return store_leaf(pattern);
    bool shares = ++conversion->nodes > NODES_BEFORE_SHARING;
    Term term = shares ? (Term)map_get(&conversion->done, pattern) : TERM_NONE;
    if (term)
        return term;
    stack_check();
    Store *store = conversion->store;
    Term *arguments = store->heap.top;
    for (size_t i = 0; i < pattern->count; i++)
        heap_root(&store->heap, import(conversion, pattern->arguments[i]));
    term = symbol_has_theory(pattern->symbol) ? theory_combine(store, pattern->symbol, arguments[0], arguments[1])
                                              : store_node(store, pattern->symbol, arguments, 0);
    store->heap.top = arguments;
    if (shares)
        map_put(&conversion->done, pattern, (void *)term);
    return term;
}

Term value_import(Store *store, const Pattern *pattern)
{
    return import(&(Conversion){.store = store}, pattern);
}

Term value_as_written(Store *store, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return store_leaf(pattern);
    stack_check();
    Term *arguments = NEW_ARRAY(Term, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
        arguments[i] = value_as_written(store, pattern->arguments[i]);
    return store_node(store, pattern->symbol, arguments, symbol_has_theory(pattern->symbol) ? NODE_RAW : 0);
}

Term term_of_pattern(const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return store_leaf(pattern);
    if (!pattern->count)
        return TERM_CONSTANT(pattern->symbol->id);
    stack_check();
    Node *node = heap_lasting_node(pattern->symbol->id, pattern->sort, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
        node->arguments[i] = term_of_pattern(pattern->arguments[i]);
    return (Term)node;
}
