/* `rewrite` takes each step at the first position that has one, going down the term level by level. `frewrite` goes
 * over the whole term in passes, arguments before their parent. With `rl a => b` and `rl b => c`:
 *
 *     rewrite    f(a, a)   f(b, a)   f(c, a)   f(c, b)   f(c, c)
 *     frewrite   f(a, a)   f(b, a)   f(b, b)   f(c, b)   f(c, c)
 *
 * See Clavel and others, "All About Maude" (2007), chapter 6. */
#include "tram/search/rewriter.h"
#include "tram/machine/service.h"
#include "tram/program/vocabulary.h"
#include "tram/search/delivery.h"
#include "tram/search/successors.h"
#include "tram/search/turns.h"
#include "tram/theory/sequence.h"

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

/* TERM_NONE if it is frozen. */
static Term part_at(const Machine *machine, Term term, size_t index)
{
    const Symbol *symbol = store_symbol(&machine->store, term);
    if (symbol_freezes(symbol, index))
        return TERM_NONE;
    return term_follow(term_is_sequence(symbol, term) ? sequence_at(symbol, term, index)
                                                      : term_node(term)->arguments[index]);
}

/* rewrite. The positions that have been met are a queue in the roots, with these slots for each. */

enum { POSITION_TERM, POSITION_PARENT, POSITION_INDEX, POSITION_SIZE };

static void enqueue(Heap *heap, Term term, size_t parent, size_t index)
{
    heap_root(heap, term);
    heap_root(heap, term_of_small((int64_t)parent));
    heap_root(heap, term_of_small((int64_t)index));
}

static void enqueue_parts(Machine *machine, const Term *queue, const Term *position)
{
    for (size_t i = 0, count = count_parts(machine, *position); i < count; i++) {
        Term part = part_at(machine, *position, i);
        if (part && (machine->program->anywhere || may_hold_transitions(machine->plan, part)))
            enqueue(&machine->store.heap, part, (size_t)(position - queue), i);
    }
}

/* Takes a step at the first position that has one, and returns that, or NULL. Most steps are near the top, so a
 * position is looked into only when all that are in the queue have been tried. */
static Term *step_in_queue(Rewriter *rewriter, Term *queue)
{
    Machine *machine = rewriter->machine;
    const Heap *heap = &machine->store.heap;
    Term *untried = queue;
    for (const Term *unopened = queue; unopened < heap->top; unopened += POSITION_SIZE) {
        for (; untried < heap->top; untried += POSITION_SIZE)
            if (rewrite_at(rewriter, untried))
                return untried;
        if (unopened == queue || is_worth_a_look(rewriter, *unopened))
            enqueue_parts(machine, queue, unopened);
    }
    return NULL;
}

static void step_from_the_top(Rewriter *rewriter, Term *term)
{
    Machine *machine = rewriter->machine;
    Heap *heap = &machine->store.heap;
    Term *queue = heap->top;
    enqueue(heap, *term, 0, 0);
    Term *position = step_in_queue(rewriter, queue);
    for (Term *parent; position && position > queue; position = parent) {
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
    return suspend_elements(store, symbol, parts, count);
}

/* In a configuration, one step is a whole round of deliveries. */
static bool step_fairly(Rewriter *rewriter, Term *term)
{
    if (!is_configuration(&rewriter->machine->store, *term))
        return rewrite_at(rewriter, term);
    bool stepped = deliver_messages(rewriter, term);
    rewriter->steps_left -= stepped;
    return stepped;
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
    for (size_t i = 0; i < count && rewriter->steps_left; i++) {
        Term part = part_at(machine, *term, i);
        if (part && is_worth_a_look(rewriter, part))
            pass_over(rewriter, &parts[i], gas);
    }
    if (rewriter->steps_left != steps_before)
        *term = machine_value(machine, rebuilt(store, *term, parts, count));
    store->heap.top = parts;
    for (uint64_t left = gas; left && rewriter->steps_left && step_fairly(rewriter, term); left--)
        *term = machine_value(machine, *term);
}

Term rewrite_fairly(Machine *machine, const Symbol *command, Term *arguments)
{
    Rewriter rewriter = {machine, NEW_ARRAY(Rota, machine->store.signature->symbol_count),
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
