/* The transitions of one operator take turns: after one has applied, the next is tried first.
 *
 * `rewrite` takes each step at the first position that has one, going down the term level by level. `frewrite` goes
 * over the whole term in passes, arguments before their parent. With `rl a => b` and `rl b => c`:
 *
 *     rewrite    f(a, a)   f(b, a)   f(c, a)   f(c, b)   f(c, c)
 *     frewrite   f(a, a)   f(b, a)   f(b, b)   f(c, b)   f(c, c)
 *
 * See Clavel and others, "All About Maude" (2007), chapter 6. */
#include "tram/search/rewriter.h"
#include "tram/machine/profile.h"
#include "tram/machine/service.h"
#include "tram/program/sieve.h"
#include "tram/program/vocabulary.h"
#include "tram/search/successors.h"
#include "tram/theory/sequence.h"

typedef struct {
    Machine *machine;
    size_t *turns; /* by symbol: the transition to try first */
    uint64_t steps_left;
    int64_t counted; /* how often COUNTER's `counter` has been rewritten */
} Rewriter;

/* One position. */

/* What the first match gives, yet to be reduced; or TERM_NONE. */
static Term try_transition(Machine *machine, const Rule *rule, const Term *subject)
{
    if (rule->left->count && !symbol_has_theory(rule->left->symbol) &&
        !rule_allows(rule, term_node(*subject)->arguments))
        return TERM_NONE;

    if (machine->profile)
        profile_charge(machine, rule, false);
    Matcher matcher = machine_matcher(machine, rule->slot_count + 2);
    Guard guard = guard_of(compile_transition(machine->plan, rule), NULL);
    bool matched =
        match_anywhere(&matcher, rule->compiled_left, *subject, matcher.bindings + rule->slot_count, &guard.next);
    Term successor = matched ? machine_instantiate_rule(machine, rule, matcher.bindings) : TERM_NONE;
    machine->store.heap.top = matcher.bindings;
    if (matched && machine->profile)
        profile_charge(machine, rule, true);
    return successor;
}

static Term take_turn(Rewriter *rewriter, const Term *subject)
{
    const Symbol *symbol = store_symbol(&rewriter->machine->store, *subject);
    Rules transitions = plan_operator(rewriter->machine->plan, symbol)->transitions;
    size_t count = transitions.count, *turn = &rewriter->turns[symbol->id];
    Name known_as = count ? symbol->overloads.items[0].declaration->attributes.known_as : NULL;
    if (known_as && spells(known_as, "counter"))
        return term_of_small(rewriter->counted++);
    for (size_t i = 0; i < count; i++) {
        size_t index = (*turn + i) % count;
        Term successor = try_transition(rewriter->machine, transitions.items[index], subject);
        if (successor) {
            *turn = index + 1;
            return successor;
        }
    }
    return TERM_NONE;
}

/* Takes a transition at the top of the term in a root slot. Returns whether there was one. */
static bool step_at(Rewriter *rewriter, Term *term)
{
    Machine *machine = rewriter->machine;
    Heap *heap = &machine->store.heap;
    Term successor = may_hold_transitions(machine->plan, *term) ? take_turn(rewriter, term) : TERM_NONE;
    if (!successor && machine->program->anywhere) {
        Term *wrapped = heap_root(heap, store_node(&machine->store, machine->program->anywhere, term, 0));
        successor = take_turn(rewriter, wrapped);
        heap->top = wrapped;
    }
    if (!successor)
        return false;
    *term = successor;
    rewriter->steps_left--;
    /* A transition counts as a rewrite. */
    if (--machine->fuel < 0 || heap->next > heap->limit)
        machine_poll(machine);
    return true;
}

/* How many arguments or elements of the term are worth a look. */
static size_t count_parts(const Machine *machine, Term term)
{
    const Symbol *symbol = may_hold_transitions(machine->plan, term) ? store_symbol(&machine->store, term) : NULL;
    if (!symbol || !parts_may_hold_transitions(machine->plan, symbol))
        return 0;
    return term_is_sequence(symbol, term) ? sequence_length(symbol, term) : symbol->arity;
}

/* TERM_NONE if no transition can apply in it. */
static Term part_at(const Machine *machine, Term term, size_t index)
{
    const Symbol *symbol = store_symbol(&machine->store, term);
    Term part = term_follow(term_is_sequence(symbol, term) ? sequence_at(symbol, term, index)
                                                           : term_node(term)->arguments[index]);
    bool worth_a_look = machine->program->anywhere || may_hold_transitions(machine->plan, part);
    return worth_a_look && !symbol_freezes(symbol, index) ? part : TERM_NONE;
}

/* rewrite. The positions that have been met are a queue in the roots, with these slots for each. */

enum { POSITION_TERM, POSITION_PARENT, POSITION_INDEX, POSITION_SIZE };

static void enqueue(Heap *heap, Term term, size_t parent, size_t index)
{
    heap_root(heap, term);
    heap_root(heap, term_of_small((int64_t)parent));
    heap_root(heap, term_of_small((int64_t)index));
}

static void step_from_the_top(Rewriter *rewriter, Term *term)
{
    Machine *machine = rewriter->machine;
    Heap *heap = &machine->store.heap;
    Term *queue = heap->top, *position = queue;
    enqueue(heap, *term, 0, 0);
    for (; position < heap->top && !step_at(rewriter, position); position += POSITION_SIZE) {
        for (size_t i = 0, count = count_parts(machine, *position); i < count; i++) {
            Term part = part_at(machine, *position, i);
            if (part)
                enqueue(heap, part, (size_t)(position - queue), i);
        }
    }
    bool stepped = position < heap->top;
    for (Term *parent; stepped && position > queue; position = parent) {
        parent = queue + term_small(position[POSITION_PARENT]);
        *parent = term_with_part(machine, parent, (size_t)term_small(position[POSITION_INDEX]), *position);
    }
    Term successor = *queue;
    heap->top = queue;
    *term = machine_value(machine, successor);
}

/* frewrite. */

/* The application with the terms from `parts` on for its arguments or elements, yet to be reduced. */
static Term rebuilt(Store *store, Term application, const Term *parts, size_t count)
{
    const Symbol *symbol = store_symbol(store, application);
    if (!term_is_sequence(symbol, application))
        return store_node(store, symbol, parts, NODE_UNREDUCED);
    Term chain = TERM_NONE;
    while (count-- > 0)
        chain = suspend_pair(store, symbol, parts[count], chain);
    return chain;
}

static void pass_over(Rewriter *rewriter, Term *term, uint64_t gas)
{
    Machine *machine = rewriter->machine;
    Store *store = &machine->store;
    stack_check();
    uint64_t steps_before = rewriter->steps_left;
    size_t count = count_parts(machine, *term);
    Term *parts = store->heap.top;
    if (count && term_is_sequence(store_symbol(store, *term), *term))
        sequence_spread(store, store_symbol(store, *term), *term);
    while (store->heap.top < parts + count)
        heap_root(&store->heap, term_follow(term_node(*term)->arguments[store->heap.top - parts]));
    for (size_t i = 0; i < count && rewriter->steps_left; i++)
        if (part_at(machine, *term, i))
            pass_over(rewriter, &parts[i], gas);
    if (rewriter->steps_left != steps_before)
        *term = machine_value(machine, rebuilt(store, *term, parts, count));
    store->heap.top = parts;
    for (uint64_t left = gas; left && rewriter->steps_left && step_at(rewriter, term); left--)
        *term = machine_value(machine, *term);
}

Term rewrite_fairly(Machine *machine, const Symbol *command, Term *arguments)
{
    Rewriter rewriter = {machine, NEW_ARRAY(size_t, machine->store.signature->symbol_count),
                         .steps_left = (uint64_t)term_small(arguments[1])};
    for (uint64_t before = 0; rewriter.steps_left && rewriter.steps_left != before;) {
        before = rewriter.steps_left;
        if (command->arity == 2)
            step_from_the_top(&rewriter, arguments);
        else
            pass_over(&rewriter, arguments, (uint64_t)term_small(arguments[2]));
    }
    return arguments[0];
}
