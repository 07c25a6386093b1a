/* Prepares a pattern for the general matcher. */
#include "tram/theory/match.h"
#include "tram/theory/sequence.h"

typedef VECTOR(Shape *) Shapes;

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

/* The operator whose identity the variable may never take, or NULL. */
static const Symbol *never_collapses(const Collapses *collapses, uint32_t slot)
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

static Shape *prepare(Preparation *preparation, const Pattern *pattern, bool extended);

/* Whether the application may collapse to that one of its arguments. */
static bool others_can_vanish(const Shape *application, size_t index)
{
    for (size_t i = 0; i < application->count; i++)
        if (i != index && !application->arguments[i]->takes_none)
            return false;
    return true;
}

/* Notes whether `source`, which is the argument or what it may collapse to, can be several elements or none. */
static void classify(Store *store, const Symbol *symbol, const Shape *source, Shape *argument)
{
    bool has_identity = symbol->theory & THEORY_MATCHES_IDENTITY;
    Term identity = has_identity ? theory_identity(store, symbol) : TERM_NONE;
    if (source->kind == SHAPE_VARIABLE) {
        EACH (rank, symbol->ranks)
            argument->takes_several |= sort_at_most(store->signature, rank.result, source->sort);
        argument->takes_none |= identity && store_fits(store, identity, source->sort) && never_collapses(source->collapses, source->slot) != symbol;
    } else if (source->symbol == symbol) {
        argument->takes_several = true;
        argument->takes_none |= has_identity;
    } else if (source->symbol && source->symbol->theory & THEORY_MATCHES_IDENTITY) {
        stack_check();
        for (size_t i = 0; i < source->count; i++)
            if (others_can_vanish(source, i))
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
    return preparation->uses.items[variable->slot] == 1 && !collapses_jointly(preparation->collapses, variable->slot) &&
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

static Shape *prepare_variable(const Collapses *collapses, const Pattern *variable)
{
    bool restricted = never_collapses(collapses, variable->slot) || collapses_jointly(collapses, variable->slot);
    return NEW(Shape, SHAPE_VARIABLE, .simple = true, .slot = variable->slot, .sort = variable->sort,
               .collapses = restricted ? collapses : NULL);
}

static Shape *prepare(Preparation *preparation, const Pattern *pattern, bool extended)
{
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE)
        return prepare_variable(preparation->collapses, pattern);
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

const Shape *shape_of(Store *store, const Pattern *pattern)
{
    Preparation preparation = {.store = store};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, false);
}

const Shape *shape_of_condition(Store *store, const Pattern *pattern)
{
    Preparation preparation = {.store = store, .condition = pattern};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, false);
}

const Shape *shape_of_left_side(Store *store, const Pattern *pattern, const Pattern *condition, const Collapses *collapses)
{
    Preparation preparation = {.store = store, .condition = condition, .collapses = collapses};
    count_uses(&preparation, pattern);
    return prepare(&preparation, pattern, true);
}
