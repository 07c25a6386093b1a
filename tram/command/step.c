#include "tram/command/step.h"

#include "tram/machine/service.h"
#include "tram/theory/sequence.h"

const Pattern *step_join(const Signature *signature, const Symbol *symbol, const Pattern *left, const Pattern *right)
{
    if (!left || !right)
        return left ? left : right;
    Pattern *pair = pattern_new(PATTERN_APPLICATION, 2);
    pair->symbol = symbol;
    pair->arguments[0] = left;
    pair->arguments[1] = right;
    signature_resolve(signature, pair);
    return pair;
}

static const Pattern *leaf_of(const Signature *signature, Term literal)
{
    Pattern *leaf = pattern_new(PATTERN_LITERAL, 0);
    leaf->sort = term_sort(signature, literal);
    leaf->literal = literal;
    if (term_symbol(literal) == SYMBOL_VARIABLE) {
        leaf->kind = PATTERN_VARIABLE;
        leaf->variable =
            NEW(Variable, format_string("%s", term_literal(literal)->bytes), signature->sorts.items[leaf->sort].sort);
    } else if (term_symbol(literal) == SYMBOL_SORT_NAME) {
        leaf->kind = PATTERN_SORT_NAME;
        leaf->named_sort = signature->sorts.items[leaf->sort].sort;
    }
    return leaf;
}

/* NULL for TERM_NONE. */
static const Pattern *pattern_of_term(const Signature *signature, Term term)
{
    if (term == TERM_NONE)
        return NULL;
    stack_check();
    term = term_follow(term);
    if (symbol_is_literal(term_symbol(term)))
        return leaf_of(signature, term);
    const Symbol *symbol = signature->symbols[term_symbol(term)];
    if (symbol->theory & THEORY_ASSOC) {
        const Pattern *chain = NULL;
        for (size_t i = sequence_length(symbol, term); i-- > 0;)
            chain = step_join(signature, symbol, pattern_of_term(signature, sequence_at(symbol, term, i)), chain);
        return chain;
    }
    Pattern *pattern = pattern_new(PATTERN_APPLICATION, symbol->arity);
    pattern->symbol = symbol;
    for (unsigned i = 0; i < symbol->arity; i++)
        pattern->arguments[i] = pattern_of_term(signature, term_node(term)->arguments[i]);
    signature_resolve(signature, pattern);
    return pattern;
}

const Pattern *step_reduce(Machine *machine, const Pattern *subject)
{
    return pattern_of_term(machine_store(machine)->signature, machine_reduce(machine, subject));
}

typedef struct {
    Next next;
    const Equation *equation;
    const Pattern *left; /* with slots */
    Map slots;           /* by variable, counting from 1 */
    Term *rest;          /* what is left of a chain, before and after the match */
    Outcome *outcome;
} Match;

static const Pattern *with_slots(Map *slots, const Pattern *pattern)
{
    stack_check();
    Pattern *copy = duplicate(pattern, sizeof(Pattern) + pattern->count * sizeof(Pattern *));
    if (pattern->kind == PATTERN_VARIABLE) {
        if (!map_get(slots, pattern->variable) && slots->count < RULE_SLOT_LIMIT)
            map_put_number(slots, pattern->variable, slots->count + 1);
        copy->slot = (uint8_t)(map_get_number(slots, pattern->variable) - 1);
    }
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = with_slots(slots, pattern->arguments[i]);
    return copy;
}

/* A variable that is neither given nor matched stays as it is. */
static const Pattern *instance_of(const Matcher *matcher, const Match *found, const Pattern *pattern)
{
    const Signature *signature = matcher->store->signature;
    if (pattern && pattern->kind == PATTERN_VARIABLE) {
        const Pattern *given = map_get(&found->equation->givens, pattern->variable->name);
        size_t slot = map_get_number(&found->slots, pattern->variable);
        return given ? given : slot ? pattern_of_term(signature, matcher->bindings[slot - 1]) : pattern;
    }
    if (!pattern || !pattern->count)
        return pattern;
    stack_check();
    Pattern *copy = duplicate(pattern, sizeof(Pattern) + pattern->count * sizeof(Pattern *));
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = instance_of(matcher, found, pattern->arguments[i]);
    signature_resolve(signature, copy);
    return copy;
}

static bool agrees_with_givens(Matcher *matcher, const Match *found)
{
    for (size_t i = 0; i < found->slots.capacity; i++) {
        const Variable *variable = found->slots.entries[i].key;
        const Pattern *given = variable ? map_get(&found->equation->givens, variable->name) : NULL;
        if (!given)
            continue;
        Term value = theory_term_of(matcher->store, given);
        if (!term_equal(matcher->store, value, matcher->bindings[map_get_number(&found->slots, variable) - 1]))
            return false;
    }
    return true;
}

static bool accept_match(Matcher *matcher, const Next *self)
{
    const Match *found = (const Match *)self;
    if (!agrees_with_givens(matcher, found))
        return false;
    const Signature *signature = matcher->store->signature;
    const Symbol *symbol = found->left->symbol;
    const Pattern *result = instance_of(matcher, found, found->equation->right);
    result = step_join(signature, symbol, result, pattern_of_term(signature, found->rest[1]));
    *found->outcome = (Outcome){step_join(signature, symbol, pattern_of_term(signature, found->rest[0]), result),
                                instance_of(matcher, found, found->equation->condition)};
    return true;
}

Outcome step_rewrite(Machine *machine, const Equation *equation, const Pattern *subject)
{
    Store *store = machine_store(machine);
    Outcome outcome = {0};
    Match found = {{accept_match}, equation, .outcome = &outcome};
    found.left = with_slots(&found.slots, equation->left);
    Matcher matcher = machine_matcher(machine, (unsigned)found.slots.count + 2);
    matcher.exhaustive = true;
    found.rest = matcher.bindings + found.slots.count;

    const Symbol *symbol = found.left->symbol;
    bool extends = symbol && symbol == subject->symbol && symbol->theory & THEORY_ASSOC;
    const Shape *shape = shape_of(store, found.left, NULL, extends);
    Term term = *heap_root(&store->heap, theory_term_of(store, subject));
    /* A match of the whole is tried before one of a part. */
    if (!match(&matcher, shape_of(store, found.left, NULL, false), term, &found.next) && extends &&
        term_symbol(term) == symbol->id)
        theory_of(symbol)->match(&matcher, shape, term,
                                 &(Extension){.settled = true, .before = found.rest, .after = found.rest + 1},
                                 &found.next);
    store->heap.top = matcher.bindings;
    return outcome;
}
