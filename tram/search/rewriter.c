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
#include "tram/machine/watch.h"
#include "tram/program/sieve.h"
#include "tram/program/vocabulary.h"
#include "tram/search/successors.h"
#include "tram/theory/sequence.h"

typedef struct {
    Machine *machine;
    size_t *turns; /* by symbol: the transition to try first */
    uint64_t steps_left;
    int64_t counted; /* how often COUNTER's `counter` has been rewritten */
    Notes holdings;  /* see holds_transitions */
    Recall recall;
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
    if (matched)
        watch_transition(machine, rule, matcher.bindings, *subject, successor);
    machine->store.heap.top = matcher.bindings;
    if (matched && machine->profile)
        profile_charge(machine, rule, true);
    return successor;
}

/* A try of some of an operator's transitions, in order. */
typedef struct {
    Yield yield;
    Machine *machine;
    const Term *subject;
    size_t first, end;
    size_t latest; /* that was tried */
    Term *successor;
} Round;

static bool admits(Yield *yield, size_t index)
{
    Round *round = (Round *)yield;
    round->latest = index;
    return index >= round->first && index < round->end;
}

static bool take_yielded(Yield *yield, const Rule *transition, const Term *successor)
{
    Round *round = (Round *)yield;
    if (round->machine->profile)
        profile_charge(round->machine, transition, true);
    *round->successor = *successor;
    return true;
}

static bool try_uncompiled(Yield *yield, const Rule *transition)
{
    Round *round = (Round *)yield;
    *round->successor = try_transition(round->machine, transition, round->subject);
    return *round->successor;
}

static Term share_nothing(Yield *yield, Term term)
{
    (void)yield, (void)term;
    return TERM_NONE;
}

/* Compiled code reduces a right side before it is put in place, which a lazy operator above might notice. And it
 * keeps no bindings for a watcher. */
static bool try_round(Round *round, const Operator *callee, size_t first, size_t end)
{
    Machine *machine = round->machine;
    round->first = first;
    round->end = end;
    bool may_reduce = first < end && plan_hides_suspensions(machine->plan) && !machine->rewriter_watch;
    const Routine *routine = may_reduce ? plan_compile_transitions(machine->plan, callee->symbol) : NULL;
    if (routine && callee->symbol != machine->program->anywhere)
        return machine_yield(machine, routine, *round->subject, &round->yield);
    for (round->latest = first; round->latest < end; round->latest++)
        if (try_uncompiled(&round->yield, callee->transitions.items[round->latest]))
            return true;
    return false;
}

static Term take_turn(Rewriter *rewriter, const Term *subject)
{
    Machine *machine = rewriter->machine;
    const Symbol *symbol = store_symbol(&machine->store, *subject);
    const Operator *callee = plan_operator(machine->plan, symbol);
    if (!callee->transitions.count)
        return TERM_NONE;
    Name known_as = symbol->overloads.items[0].declaration->attributes.known_as;
    if (known_as && spells(known_as, "counter"))
        return term_of_small(rewriter->counted++);

    Round round = {{take_yielded, try_uncompiled, share_nothing, &rewriter->recall, admits},
                   machine,
                   subject,
                   .successor = heap_root(&machine->store.heap, TERM_NONE)};
    size_t *turn = &rewriter->turns[symbol->id];
    if (try_round(&round, callee, *turn, callee->transitions.count) || try_round(&round, callee, 0, *turn))
        *turn = round.latest + 1;
    machine->store.heap.top = round.successor;
    return *round.successor;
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

/* Whether the term has an operator with transitions. Most of a large state has none, and stays as it is from step to
 * step, so the answer is noted. `steps` counts the nodes that were visited. */
static bool holds_transitions(Rewriter *rewriter, Term term, size_t *steps)
{
    enum { HOLDS_NONE = 1, HOLDS_SOME };
    Machine *machine = rewriter->machine;
    if (!may_hold_transitions(machine->plan, term))
        return false;
    if (plan_operator(machine->plan, store_symbol(&machine->store, term))->transitions.count)
        return true;
    if (!term_is_node(term))
        return false;
    uint64_t note = notes_on(&rewriter->holdings, &machine->store.heap, term);
    if (note)
        return note == HOLDS_SOME;
    store_check_stack(&machine->store);
    size_t steps_before = (*steps)++;
    bool holds = false;
    for (unsigned i = 0; !holds && i < term_node(term)->size; i++)
        holds = holds_transitions(rewriter, term_follow(term_node(term)->arguments[i]), steps);
    if (is_worth_noting(&machine->store.heap, term, *steps - steps_before)) {
        notes_add(&rewriter->holdings, &machine->store.heap, term, holds ? HOLDS_SOME : HOLDS_NONE, TERM_NONE);
        *steps = steps_before + 1;
    }
    return holds;
}

/* A suspension may change, so no note is made of a term that could have one. */
static bool is_worth_a_look(Rewriter *rewriter, Term term)
{
    const Machine *machine = rewriter->machine;
    if (machine->program->anywhere)
        return true;
    return plan_keeps_suspensions(machine->plan) ? may_hold_transitions(machine->plan, term)
                                                 : holds_transitions(rewriter, term, &(size_t){0});
}

/* TERM_NONE if no transition can apply in it. */
static Term part_at(Rewriter *rewriter, Term term, size_t index)
{
    const Machine *machine = rewriter->machine;
    const Symbol *symbol = store_symbol(&machine->store, term);
    Term part = term_follow(term_is_sequence(symbol, term) ? sequence_at(symbol, term, index)
                                                           : term_node(term)->arguments[index]);
    return !symbol_freezes(symbol, index) && is_worth_a_look(rewriter, part) ? part : TERM_NONE;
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
            Term part = part_at(rewriter, *position, i);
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
        if (part_at(rewriter, *term, i))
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
