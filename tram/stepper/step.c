#include "tram/stepper/step.h"

#include "tram/machine/service.h"
#include "tram/program/slots.h"
#include "tram/theory/value.h"

const Pattern *step_reduce(Machine *machine, Names *names, const Pattern *subject)
{
    return value_export(machine_store(machine), names, machine_reduce(machine, subject));
}

typedef struct {
    Continuation next;
    const Equation *equation;
    Names *names;
    const Pattern *left; /* with slots */
    Slots slots;
    Term *rest; /* what is left of a chain, before and after the match */
    Outcome *outcome;
} Match;

/* NULL for TERM_NONE. */
static const Pattern *exported(const Matcher *matcher, const Match *found, Term term)
{
    return term ? value_export(matcher->store, found->names, term) : NULL;
}

/* A variable that is neither given nor matched stays as it is. */
static const Pattern *instance_of(const Matcher *matcher, const Match *found, const Pattern *pattern)
{
    const Signature *signature = matcher->store->signature;
    if (pattern && pattern->kind == PATTERN_VARIABLE) {
        const Pattern *given = map_get(&found->equation->givens, pattern->variable->name);
        uint32_t slot = slots_find(&found->slots, pattern);
        if (given)
            return given;
        return slot == SLOT_NONE ? pattern : exported(matcher, found, matcher->bindings[slot]);
    }
    if (!pattern || !pattern->count)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = instance_of(matcher, found, pattern->arguments[i]);
    signature_resolve(signature, copy);
    return copy;
}

static bool agrees_with_givens(Matcher *matcher, const Match *found)
{
    EACH (variable, found->slots.variables) {
        const Pattern *given = map_get(&found->equation->givens, variable->variable->name);
        if (given &&
            !term_equal(matcher->store, value_as_written(matcher->store, given), matcher->bindings[variable_index]))
            return false;
    }
    return true;
}

static bool accept_match(Matcher *matcher, const Continuation *self)
{
    const Match *found = (const Match *)self;
    if (!agrees_with_givens(matcher, found))
        return false;
    const Signature *signature = matcher->store->signature;
    const Symbol *symbol = found->left->symbol;
    const Pattern *result = instance_of(matcher, found, found->equation->right);
    result = pattern_join(signature, symbol, result, exported(matcher, found, found->rest[1]));
    *found->outcome = (Outcome){pattern_join(signature, symbol, exported(matcher, found, found->rest[0]), result),
                                instance_of(matcher, found, found->equation->condition)};
    return true;
}

Outcome step_rewrite(Machine *machine, Names *names, const Equation *equation, const Pattern *subject)
{
    Store *store = machine_store(machine);
    Outcome outcome = {0};
    Match found = {{accept_match}, equation, names, .outcome = &outcome};
    found.left = pattern_with_slots(store->signature, equation->left, &found.slots);
    Matcher matcher = machine_matcher(machine, found.slots.variables.count + 2);
    matcher.exhaustive = true;
    found.rest = matcher.bindings + found.slots.variables.count;

    const Symbol *symbol = found.left->symbol;
    bool extends = symbol && symbol == subject->symbol && symbol->theory & THEORY_ASSOC;
    Term term = *heap_root(&store->heap, value_as_written(store, subject));
    /* A match of the whole is tried before one of a part. */
    if (!match(&matcher, compile_pattern(store, found.left), term, &found.next) && extends &&
        term_symbol(term) == symbol->id)
        match_anywhere(&matcher, compile_left_side(store, found.left, NULL, NULL, true), term, found.rest, &found.next);
    store->heap.top = matcher.bindings;
    return outcome;
}

typedef struct {
    Continuation next;
    Names *names;
    Slots slots;
    Matches *matches;
    size_t most;
} Collector;

static bool collect_match(Matcher *matcher, const Continuation *self)
{
    const Collector *collector = (const Collector *)self;
    Assignments assignments = {0};
    EACH (variable, collector->slots.variables) {
        const Pattern *value = value_export(matcher->store, collector->names, matcher->bindings[variable_index]);
        PUSH(assignments, (Assignment){store_leaf(variable), term_of_pattern(value)});
    }
    PUSH(*collector->matches, assignments);
    return collector->matches->count == collector->most;
}

Matches step_matches(Machine *machine, Names *names, const Pattern *pattern, const Pattern *subject, size_t most)
{
    Store *store = machine_store(machine);
    Matches matches = {0};
    Collector collector = {{collect_match}, names, .matches = &matches, .most = most};
    pattern = pattern_with_slots(store->signature, pattern, &collector.slots);
    Matcher matcher = machine_matcher(machine, collector.slots.variables.count);
    matcher.exhaustive = true;
    Term term = *heap_root(&store->heap, value_as_written(store, subject));
    match(&matcher, compile_pattern(store, pattern), term, &collector.next);
    store->heap.top = matcher.bindings;
    return matches;
}
