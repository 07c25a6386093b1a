#include "tram/machine/service.h"

#include "tram/program/sieve.h"
#include "tram/program/slots.h"
#include "tram/theory/abbreviation.h"
#include "tram/theory/agenda.h"
#include "tram/theory/value.h"

#include <assert.h>

static const Overload *overload_for(const Store *store, const Symbol *symbol, const Term *arguments)
{
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++)
        sorts[i] = store_sort(store, arguments[i]);
    return symbol_overload(store->signature, symbol, sorts);
}

/* Arithmetic that was suspended comes here, and its small integers need no GMP. */
static Term compute(Store *store, const Symbol *symbol, const Term *operands)
{
    const Primitive *primitive = symbol->primitive;
    Term result;
    if (primitive->shortcut && take_shortcut(primitive->shortcut, operands[0], operands[symbol->arity - 1], &result))
        return result;
    return primitive->apply(store, operands);
}

Term service_apply(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    if (symbol->primitive->role == ROLE_FUNCTION && !overload_for(&machine->store, symbol, operands))
        return TERM_NONE;
    if (!symbol->primitive->call_host)
        return compute(&machine->store, symbol, operands);
    for (unsigned i = 0; i < symbol->arity; i++)
        if (term_has_abbreviation(&machine->store, operands[i]))
            forbid_abbreviations(&machine->store);
    return symbol->primitive->call_host(&machine->store, symbol, operands);
}

static Term combine(Machine *machine, const Symbol *symbol, const Term *operands)
{
    return machine_value(machine, theory_combine(&machine->store, symbol, operands[0], operands[1]));
}

Term service_combine(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Operator *callee = instruction->data;
    const Symbol *symbol = callee->symbol;
    machine->store.repeats = 0;
    Term combined = combine(machine, symbol, operands);
    if (theory_of(symbol) != &ac_theory || symbol->primitive)
        return combined;
    return agenda_open(&machine->store, symbol, callee->rules.count, term_follow(operands[0]), term_follow(operands[1]),
                       combined);
}

Term service_normal_form(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Term term = instruction->count == 1 ? operands[0] : combine(machine, symbol, operands);
    term = agenda_close(&machine->store, symbol, term);
    if (term_has_top(term, symbol))
        term_node(term)->flags &= (uint8_t)~NODE_UNTRIED;
    return term;
}

static Term force_on_demand(Store *store, Term suspension)
{
    return machine_value(machine_of(store), suspension);
}

Matcher machine_matcher(Machine *machine, size_t slot_count)
{
    /* The general matcher takes as long as several rewrites, and an optimised plan would do without it. */
    enum { REWRITES_PER_MATCH = 4 };
    if (!machine->plan->optimised)
        machine->program->work += REWRITES_PER_MATCH;
    Matcher plain = matcher_open(&machine->store, slot_count);
    return (Matcher){plain.store, plain.bindings, .force = force_on_demand, .trail = plain.trail};
}

static Term run_conjunct(const Matcher *matcher, const CompiledRule *compiled_rule, size_t index)
{
    Machine *machine = machine_of(matcher->store);
    const Routine *routine =
        compiled_rule->conjuncts
            ? compiled_rule->conjuncts[index]
            : plan_compile_fragment(machine->plan, compiled_rule->rule->conjuncts.items[index].fragment);
    return machine_call(machine, routine, matcher->bindings);
}

static bool resume_guard(Matcher *matcher, const Continuation *self)
{
    const Guard *guard = (const Guard *)self;
    const Rule *rule = guard->compiled_rule->rule;
    if (guard->index == rule->conjuncts.count)
        return !guard->then || resume(matcher, guard->then);
    const CompiledPattern *compiled = rule->conjuncts.items[guard->index].compiled;
    Term value = run_conjunct(matcher, guard->compiled_rule, guard->index);
    Guard rest = {{resume_guard}, guard->compiled_rule, guard->index + 1, guard->then};
    if (rule->conjuncts.items[guard->index].reaches)
        return machine_of(matcher->store)->search.match_reachable(matcher, compiled, value, &rest.next);
    return compiled ? match(matcher, compiled, value, &rest.next)
                    : value == TERM_TRUE && resume_guard(matcher, &rest.next);
}

Guard guard_of(const CompiledRule *compiled_rule, const Continuation *then)
{
    return (Guard){{resume_guard}, compiled_rule, 0, then};
}

typedef struct {
    Continuation next;
    const CompiledRule *compiled_rule;
    bool *matched;
} Gatherer;

static bool resume_gatherer(Matcher *matcher, const Continuation *self)
{
    const Gatherer *gatherer = (const Gatherer *)self;
    Term joined = run_conjunct(matcher, gatherer->compiled_rule, 0);
    matcher->bindings[gatherer->compiled_rule->rule->right->slot] = joined;
    *gatherer->matched = true;
    return false;
}

static bool gather(Matcher *matcher, const CompiledRule *compiled_rule, const Term *arguments)
{
    const Rule *rule = compiled_rule->rule;
    bool matched = false;
    matcher->exhaustive = true;
    matcher->bindings[rule->right->slot] = rule->axiom->unit;
    match_arguments(matcher, rule->compiled_left, arguments,
                    &(Gatherer){{resume_gatherer}, compiled_rule, &matched}.next);
    return matched;
}

static Term match_rule(Machine *machine, const CompiledRule *compiled_rule, const Term *operands)
{
    const Rule *rule = compiled_rule->rule;
    const Symbol *symbol = rule->compiled_left->symbol;
    if (rule->hidden && rule->axiom->behavioural && !machine->observed)
        return TERM_NONE;
    unsigned size = rule->slot_count + 2;
    Matcher matcher = machine_matcher(machine, size);
    Guard guard = guard_of(compiled_rule, NULL);
    Term *rest = matcher.bindings + rule->slot_count;
    bool matched;
    if (rule->axiom->unit) {
        matched = gather(&matcher, compiled_rule, operands);
    } else if (symbol_combines(symbol)) {
        Extension extension = {.left = operands[0],
                               .right = operands[1],
                               .before = rest,
                               .after = rest + 1,
                               .rule = compiled_rule->number};
        matched = theory_of(symbol)->match(&matcher, rule->compiled_left, operands[2], &extension, &guard.next);
    } else {
        matched = match_arguments(&matcher, rule->compiled_left, operands, &guard.next);
    }
    if (!matched)
        return TERM_NONE;
    /* As in CafeOBJ, the result of a rewrite counts as observed, wherever it stands. */
    machine->observed |= rule->hidden;
    Node *slots = heap_node(&machine->store.heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, size);
    for (unsigned i = 0; i < size; i++)
        slots->arguments[i] = matcher.bindings[i];
    return (Term)slots;
}

Term service_match(Machine *machine, const Instruction *instruction, Term *operands)
{
    return match_rule(machine, instruction->data, operands);
}

/* The address of the fragment takes the place of what a match of a part would leave. */
static Term try_rule(Machine *machine, const Rule *rule, const Term *arguments)
{
    Heap *heap = &machine->store.heap;
    Term *top = heap->top;
    Term found = match_rule(machine, &(CompiledRule){.rule = rule}, arguments);
    heap->top = top;
    if (found)
        term_node(found)->arguments[rule->slot_count] = term_of_small((intptr_t)rule->right_fragment);
    return found;
}

/* `orders` has the arguments, and then the same swapped if the operator commutes. */
static Term try_patch(Machine *machine, const Sieve *sieve, size_t gap, const Term *const *orders)
{
    assert(sieve->orders <= 2);
    EACH (patch, plan_operator(machine->plan, sieve->symbol)->patches) {
        for (unsigned i = 0; patch.gap == gap && i < sieve->orders; i++) {
            Term found = rule_allows(patch.rule, orders[i]) ? try_rule(machine, patch.rule, orders[i]) : TERM_NONE;
            if (found)
                return found;
        }
    }
    return TERM_NONE;
}

Term service_lookup(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Sieve *sieve = instruction->data;
    Store *store = &machine->store;
    const Term *orders[] = {operands, store->heap.top};
    if (sieve->orders == 2) {
        heap_root(&store->heap, operands[1]);
        heap_root(&store->heap, operands[0]);
    }
    /* A condition may reduce an argument, so the sieve is asked afresh each time. */
    for (size_t row = 0; (row = sieve_next(sieve, store, operands, row)) != SIZE_MAX; row++) {
        size_t index = row / sieve->orders;
        const Rule *rule = sieve->rules.items[index];
        Term found = TERM_NONE;
        if (rule)
            found = try_rule(machine, rule, orders[row % sieve->orders]);
        else if (row % sieve->orders == 0)
            found = try_patch(machine, sieve, index, orders);
        if (found)
            return found;
    }
    return TERM_NONE;
}

Term service_sift(Machine *machine, const Instruction *instruction, Term *operands)
{
    return term_of_truth(sieve_next(instruction->data, &machine->store, operands, 0) != SIZE_MAX);
}

Term service_matches(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)instruction;
    Store *store = &machine->store;
    Slots slots = {.by_name = true};
    const Pattern *pattern = value_export(store, &(Names){0}, operands[0]);
    slots_add(&slots, pattern);
    const CompiledPattern *compiled = compile_pattern(store, slots_mark(&slots, pattern));
    Matcher matcher = machine_matcher(machine, slots.variables.count);
    return term_of_truth(match_once(&matcher, compiled, operands[1]));
}

Term service_search(Machine *machine, const Instruction *instruction, Term *operands)
{
    forbid_abbreviations(&machine->store);
    return machine->search.decide(machine->search.context, instruction->data, operands);
}

Term service_stuck_branch(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Pattern *branch = instruction->data;
    Term arguments[3] = {operands[0]};
    for (size_t i = 1; i < branch->count; i++)
        arguments[i] = machine_instantiate(machine, branch->arguments[i], operands + 1);
    return store_node(&machine->store, branch->symbol, arguments, NODE_UNREDUCED);
}

Term service_overload(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    const Overload *overload = overload_for(&machine->store, symbol, operands);
    return term_of_small((overload ? overload : &LAST(symbol->overloads)) - symbol->overloads.items);
}

/* A state that was reduced where behavioural axioms did not apply may reduce further under an observation, so it is
 * made a suspension again. A constant has no flags to say how it was reduced, so it always is. */
static Term reopened(Store *store, Term state)
{
    if (term_is_node(state) && !(term_node(state)->flags & NODE_UNOBSERVED))
        return state;
    return store_node(store, store->signature->symbols[term_symbol(state)],
                      term_is_node(state) ? term_node(state)->arguments : NULL, NODE_UNREDUCED);
}

Term service_observe(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Store *store = &machine->store;
    const SortInfo *sorts = store->signature->sorts.items;
    Term state = term_follow(operands[0]);
    if (!sorts[store_sort(store, state)].hidden)
        return machine_value(machine, state);

    bool outer = machine->observed, fresh = term_is_unreduced(state);
    machine->observed = symbol->behavioural && (outer || !sorts[LAST(symbol->overloads).result].hidden);
    Term value = machine_value(machine, machine->observed ? reopened(store, state) : state);
    if (fresh && !machine->observed && term_is_node(value) && !symbol_is_literal(term_symbol(value)) &&
        !symbol_has_theory(store->signature->symbols[term_symbol(value)]))
        term_node(value)->flags |= NODE_UNOBSERVED;
    machine->observed = outer;
    return value;
}

Term service_undecided(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)instruction, (void)operands;
    machine_speculation_fails(machine, SPECULATE_DECIDED);
    return TERM_NONE;
}

Term service_symbolic(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)instruction, (void)operands;
    machine_speculation_fails(machine, SPECULATE_NUMERALS);
    return TERM_NONE;
}
