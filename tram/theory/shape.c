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

static void classify_variable(Preparation *preparation, const Symbol *symbol, const Pattern *pattern, Shape *shape)
{
    const Signature *signature = preparation->store->signature;
    bool takes_all = true;
    EACH (rank, symbol->ranks) {
        shape->takes_several |= sort_at_most(signature, rank.result, shape->sort);
        takes_all &= sort_at_most(signature, rank.result, shape->sort) &&
                     sort_at_most(signature, rank.arguments[0], shape->sort) &&
                     sort_at_most(signature, rank.arguments[1], shape->sort);
    }
    shape->takes_none = symbol->theory & THEORY_MATCHES_IDENTITY &&
                        store_fits(preparation->store, theory_identity(preparation->store, symbol), shape->sort);
    shape->deferred = takes_all && preparation->uses[shape->slot] == 1 &&
                      !(preparation->condition && pattern_mentions(preparation->condition, pattern->variable));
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
        PUSH(*shapes, prepare(preparation, pattern, false));
        if (LAST(*shapes)->kind == SHAPE_VARIABLE)
            classify_variable(preparation, symbol, pattern, LAST(*shapes));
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
                !count_slot(arguments, argument_index, argument->slot))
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
