/* Prepares a pattern for the general matcher. */
#include "tram/theory/match.h"
#include "tram/theory/sequence.h"

#include <assert.h>

typedef VECTOR(CompiledPattern *) CompiledPatterns;

typedef struct {
    Store *store;
    const Pattern *condition;
    const Collapses *collapses;
    VECTOR(unsigned) uses; /* by slot */
} Preparation;

static void count_uses(Preparation *preparation, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE) {
        while (preparation->uses.count <= pattern->slot)
            PUSH(preparation->uses, 0);
        preparation->uses.items[pattern->slot]++;
    }
    for (size_t i = 0; i < pattern->count; i++)
        count_uses(preparation, pattern->arguments[i]);
}

const Symbol *never_collapses(const Collapses *collapses, uint32_t slot)
{
    for (size_t i = 0; collapses && i < collapses->never.count; i++)
        if (collapses->never.items[i].slot == slot)
            return collapses->never.items[i].symbol;
    return NULL;
}

static bool collapses_jointly(const Collapses *collapses, uint32_t slot)
{
    for (size_t i = 0; collapses && i < collapses->joint.count; i++)
        if (collapses->joint.items[i].slot == slot)
            return true;
    return false;
}

static CompiledPattern *prepare(Preparation *preparation, const Pattern *pattern, bool one_match);

/* Whether the application may collapse to that one of its arguments. */
static bool others_can_vanish(const CompiledPattern *application, size_t index)
{
    for (size_t i = 0; i < application->count; i++)
        if (i != index && !application->arguments[i]->takes_none)
            return false;
    return true;
}

/* Notes whether `source`, which is the argument or what it may collapse to, can be several elements or none. */
static void classify(Store *store, const Symbol *symbol, const CompiledPattern *source, CompiledPattern *argument)
{
    bool has_identity = symbol->theory & THEORY_MATCHES_IDENTITY;
    Term identity = has_identity ? theory_identity(store, symbol) : TERM_NONE;
    if (source->kind == COMPILED_VARIABLE) {
        const Pattern *variable = source->source;
        EACH (overload, symbol->overloads)
            argument->takes_several |=
                !variable->is_element && sort_at_most(store->signature, overload.result, source->sort);
        argument->takes_none |= identity && !variable->is_not_identity && store_fits(store, identity, source->sort) &&
                                never_collapses(source->collapses, source->slot) != symbol;
    } else if (source->symbol == symbol) {
        argument->takes_several = true;
        argument->takes_none |= has_identity;
    } else if (source->symbol && symbol_collapses(source->symbol)) {
        stack_check();
        for (size_t i = 0; i < source->count; i++)
            if (source->symbol->theory & THEORY_MATCHES_IDEM || others_can_vanish(source, i))
                classify(store, symbol, source->arguments[i], argument);
    } else if (!source->count) {
        argument->takes_none |= identity == (source->symbol ? TERM_CONSTANT(source->symbol->id) : source->literal);
    }
}

bool sort_takes_parts(const Signature *signature, const Symbol *symbol, SortId sort)
{
    EACH (overload, symbol->overloads)
        if (!sort_at_most(signature, overload.result, sort) ||
            !sorts_at_most(signature, overload.arguments, (SortId[]){sort, sort}, 2))
            return false;
    return true;
}

static bool can_be_deferred(const Preparation *preparation, const Symbol *symbol, const Pattern *variable)
{
    if (!sort_takes_parts(preparation->store->signature, symbol, variable->sort))
        return false;
    assert(variable->slot < preparation->uses.count);
    return preparation->uses.items[variable->slot] == 1 && !collapses_jointly(preparation->collapses, variable->slot) &&
           !(preparation->condition && pattern_mentions(preparation->condition, variable->variable));
}

static bool is_identity(Store *store, const Symbol *symbol, const Pattern *pattern)
{
    if (pattern->count || pattern->kind == PATTERN_VARIABLE)
        return false;
    return theory_identity(store, symbol) == (pattern->symbol ? TERM_CONSTANT(pattern->symbol->id) : pattern->literal);
}

/* `keeps` has THEORY_KEEPS_LEFT or THEORY_KEEPS_RIGHT if the pattern is at an end where an identity stays. */
static void flatten(Preparation *preparation, const Symbol *symbol, const Pattern *pattern, unsigned keeps,
                    CompiledPatterns *patterns)
{
    stack_check();
    if (pattern->symbol == symbol) {
        flatten(preparation, symbol, pattern->arguments[0], keeps & THEORY_KEEPS_LEFT, patterns);
        flatten(preparation, symbol, pattern->arguments[1], keeps & THEORY_KEEPS_RIGHT, patterns);
    } else if (keeps || !is_identity(preparation->store, symbol, pattern)) {
        CompiledPattern *compiled = prepare(preparation, pattern, false);
        classify(preparation->store, symbol, compiled, compiled);
        compiled->deferred = compiled->kind == COMPILED_VARIABLE && can_be_deferred(preparation, symbol, pattern);
        PUSH(*patterns, compiled);
    }
}

static unsigned count_slot(CompiledPatterns patterns, size_t end, unsigned slot)
{
    unsigned count = 0;
    for (size_t i = 0; i < end; i++)
        count += patterns.items[i]->kind == COMPILED_VARIABLE && patterns.items[i]->slot == slot;
    return count;
}

static bool has_deferred(CompiledPatterns patterns)
{
    EACH (compiled, patterns)
        if (compiled->deferred)
            return true;
    return false;
}

/* Orders an AC pattern by how much each argument narrows the search. */
static CompiledPatterns order_for_bag(Preparation *preparation, CompiledPattern *compiled, CompiledPatterns arguments,
                                      bool one_match)
{
    CompiledPatterns ordered = {0};
    EACH (argument, arguments) {
        if (argument->kind != COMPILED_VARIABLE) {
            argument->multiplicity = 1;
            if (!is_variadic(argument))
                PUSH(ordered, argument);
            continue;
        }
        argument->multiplicity = count_slot(arguments, arguments.count, argument->slot);
        /* If `S S` or `S S REST` matches a part at all, then it matches with one element for S. */
        if (one_match && !preparation->condition && argument->multiplicity > 1 &&
            argument->multiplicity + has_deferred(arguments) == arguments.count)
            argument->takes_several = argument->takes_none = false;
    }
    EACH (argument, arguments)
        if (argument->kind == COMPILED_VARIABLE && !is_variadic(argument))
            PUSH(ordered, argument);
    compiled->single_count = ordered.count;
    for (int deferred = 0; deferred < 2; deferred++)
        EACH (argument, arguments)
            if (is_variadic(argument) && argument->deferred == deferred &&
                (argument->kind != COMPILED_VARIABLE || !count_slot(arguments, argument_index, argument->slot)))
                PUSH(ordered, argument);
    return ordered;
}

static CompiledPattern *prepare_variable(const Collapses *collapses, const Pattern *variable)
{
    bool restricted = never_collapses(collapses, variable->slot) || collapses_jointly(collapses, variable->slot);
    return NEW(CompiledPattern, COMPILED_VARIABLE, variable, .simple = true, .slot = variable->slot,
               .sort = variable->sort, .collapses = restricted ? collapses : NULL);
}

static CompiledPattern *prepare(Preparation *preparation, const Pattern *pattern, bool one_match)
{
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE)
        return prepare_variable(preparation->collapses, pattern);
    if (pattern->kind != PATTERN_APPLICATION)
        return NEW(CompiledPattern, COMPILED_LITERAL, pattern, .simple = pattern->kind != PATTERN_VARIABLE,
                   .literal = store_leaf(pattern));

    stack_check();
    const Symbol *symbol = pattern->symbol;
    CompiledPattern *compiled =
        NEW(CompiledPattern, COMPILED_APPLICATION, pattern, .simple = !symbol_has_theory(symbol), .symbol = symbol);
    CompiledPatterns arguments = {0};
    if (symbol->theory & THEORY_ASSOC) {
        flatten(preparation, symbol, pattern, symbol->theory, &arguments);
        if (symbol->theory & THEORY_COMM)
            arguments = order_for_bag(preparation, compiled, arguments, one_match);
    } else {
        for (unsigned i = 0; i < symbol->arity; i++) {
            CompiledPattern *argument = prepare(preparation, pattern->arguments[i], false);
            if (symbol->theory & THEORY_MATCHES_IDENTITY)
                classify(preparation->store, symbol, argument, argument);
            argument->on_demand = argument->kind != COMPILED_VARIABLE && symbol_demands(symbol, i);
            argument->simple &= !argument->on_demand;
            compiled->simple &= argument->simple;
            PUSH(arguments, argument);
        }
    }
    compiled->arguments = arguments.items;
    compiled->count = arguments.count;
    return compiled;
}

const CompiledPattern *compile_pattern(Store *store, const Pattern *pattern)
{
    Preparation preparation = {.store = store};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, false);
}

const CompiledPattern *compile_binding_pattern(Store *store, const Pattern *pattern)
{
    Preparation preparation = {.store = store, .condition = pattern};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, false);
}

const CompiledPattern *compile_left_side(Store *store, const Pattern *pattern, const Pattern *condition,
                                         const Collapses *collapses, bool one_match)
{
    Preparation preparation = {.store = store, .condition = condition, .collapses = collapses};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, one_match);
}
