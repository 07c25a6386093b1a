/* Prepares a pattern for the general matcher. */
#include "tram/theory/match.h"
#include "tram/theory/sequence.h"

typedef VECTOR(Shape *) Shapes;

typedef struct {
    Store *store;
    const Pattern *condition;
    unsigned uses[SLOT_NONE + 1];
} Preparation;

static void count_uses(Preparation *preparation, const Pattern *pattern)
{
    stack_check();
    preparation->uses[pattern->slot]++;
    for (size_t i = 0; i < pattern->count; i++)
        count_uses(preparation, pattern->arguments[i]);
}

static Shape *prepare(Preparation *preparation, const Pattern *pattern, bool extended);

/* Notes whether `source`, which is the argument or what it may collapse to, can be several elements or none. */
static void classify(Store *store, const Symbol *symbol, const Shape *source, Shape *argument)
{
    bool has_identity = symbol->theory & THEORY_MATCHES_IDENTITY;
    Term identity = has_identity ? theory_identity(store, symbol) : TERM_NONE;
    if (source->kind == SHAPE_VARIABLE) {
        EACH (rank, symbol->ranks)
            argument->takes_several |= sort_at_most(store->signature, rank.result, source->sort);
        argument->takes_none |= identity && store_fits(store, identity, source->sort);
    } else if (source->symbol == symbol) {
        argument->takes_several = true;
        argument->takes_none |= has_identity;
    } else if (source->symbol && source->symbol->theory & THEORY_MATCHES_IDENTITY) {
        stack_check();
        size_t firm = 0;
        for (size_t i = 0; i < source->count; i++)
            firm += !source->arguments[i]->takes_none;
        for (size_t i = 0; i < source->count; i++)
            if (firm == !source->arguments[i]->takes_none)
                classify(store, symbol, source->arguments[i], argument);
    } else if (!source->count) {
        argument->takes_none |= identity == (source->symbol ? TERM_CONSTANT(source->symbol->id) : source->literal);
    }
}

static bool can_be_deferred(const Preparation *preparation, const Symbol *symbol, const Pattern *variable)
{
    const Signature *signature = preparation->store->signature;
    EACH (rank, symbol->ranks)
        if (!sort_at_most(signature, rank.result, variable->sort) ||
            !sort_at_most(signature, rank.arguments[0], variable->sort) ||
            !sort_at_most(signature, rank.arguments[1], variable->sort))
            return false;
    return preparation->uses[variable->slot] == 1 &&
           !(preparation->condition && pattern_mentions(preparation->condition, variable->variable));
}

static bool is_identity(Store *store, const Symbol *symbol, const Pattern *pattern)
{
    if (pattern->count || pattern->kind == PATTERN_VARIABLE)
        return false;
    return theory_identity(store, symbol) == (pattern->symbol ? TERM_CONSTANT(pattern->symbol->id) : pattern->literal);
}

static void flatten(Preparation *preparation, const Symbol *symbol, const Pattern *pattern, Shapes *shapes)
{
    stack_check();
    if (pattern->symbol == symbol) {
        flatten(preparation, symbol, pattern->arguments[0], shapes);
        flatten(preparation, symbol, pattern->arguments[1], shapes);
    } else if (!is_identity(preparation->store, symbol, pattern)) {
        Shape *shape = prepare(preparation, pattern, false);
        classify(preparation->store, symbol, shape, shape);
        shape->deferred = shape->kind == SHAPE_VARIABLE && can_be_deferred(preparation, symbol, pattern);
        PUSH(*shapes, shape);
    }
}

static unsigned count_slot(Shapes shapes, size_t end, unsigned slot)
{
    unsigned count = 0;
    for (size_t i = 0; i < end; i++)
        count += shapes.items[i]->kind == SHAPE_VARIABLE && shapes.items[i]->slot == slot;
    return count;
}

/* Orders an AC pattern by how much each argument narrows the search. */
static Shapes order_for_bag(Preparation *preparation, Shape *shape, Shapes arguments, bool extended)
{
    Shapes ordered = {0};
    EACH (argument, arguments) {
        if (argument->kind != SHAPE_VARIABLE) {
            argument->multiplicity = 1;
            if (!shape_collects(argument))
                PUSH(ordered, argument);
            continue;
        }
        argument->multiplicity = count_slot(arguments, arguments.count, argument->slot);
        /* If `S S` matches a part at all, then it matches two equal elements. */
        if (extended && !preparation->condition && argument->multiplicity == arguments.count &&
            argument->multiplicity > 1)
            argument->takes_several = argument->takes_none = false;
    }
    EACH (argument, arguments)
        if (argument->kind == SHAPE_VARIABLE && !shape_collects(argument))
            PUSH(ordered, argument);
    shape->single_count = ordered.count;
    for (int deferred = 0; deferred < 2; deferred++)
        EACH (argument, arguments)
            if (shape_collects(argument) && argument->deferred == deferred &&
                (argument->kind != SHAPE_VARIABLE || !count_slot(arguments, argument_index, argument->slot)))
                PUSH(ordered, argument);
    return ordered;
}

static bool demands(const Symbol *symbol, unsigned argument)
{
    EACH (rank, symbol->ranks)
        if (strategy_demands(rank.declaration->attributes.strategy, argument))
            return true;
    return false;
}

static Shape *prepare(Preparation *preparation, const Pattern *pattern, bool extended)
{
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE)
        return NEW(Shape, SHAPE_VARIABLE, .simple = true, .slot = pattern->slot, .sort = pattern->sort);
    if (pattern->kind != PATTERN_APPLICATION)
        return NEW(Shape, SHAPE_LITERAL, .simple = pattern->kind != PATTERN_VARIABLE, .literal = store_leaf(pattern));

    stack_check();
    const Symbol *symbol = pattern->symbol;
    Shape *shape = NEW(Shape, SHAPE_APPLICATION, .simple = !symbol_has_theory(symbol), .symbol = symbol);
    Shapes arguments = {0};
    if (symbol->theory & THEORY_ASSOC) {
        flatten(preparation, symbol, pattern, &arguments);
        if (symbol->theory & THEORY_COMM)
            arguments = order_for_bag(preparation, shape, arguments, extended);
    } else {
        for (unsigned i = 0; i < symbol->arity; i++) {
            Shape *argument = prepare(preparation, pattern->arguments[i], false);
            if (symbol->theory & THEORY_MATCHES_IDENTITY)
                classify(preparation->store, symbol, argument, argument);
            argument->on_demand = argument->kind != SHAPE_VARIABLE && demands(symbol, i);
            argument->simple &= !argument->on_demand;
            shape->simple &= argument->simple;
            PUSH(arguments, argument);
        }
    }
    shape->arguments = arguments.items;
    shape->count = arguments.count;
    return shape;
}

const Shape *shape_of(Store *store, const Pattern *pattern, const Pattern *condition, bool extended)
{
    Preparation preparation = {.store = store, .condition = condition};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, extended);
}
