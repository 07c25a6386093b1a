#include "tram/search/turns.h"
#include "tram/machine/profile.h"
#include "tram/machine/service.h"
#include "tram/machine/watch.h"
#include "tram/program/sieve.h"
#include "tram/search/successors.h"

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
    const bool *members;
    size_t first, end;
    size_t latest; /* that was tried */
    Term *successor;
} Round;

static bool admits(Yield *yield, size_t index)
{
    Round *round = (Round *)yield;
    round->latest = index;
    return index >= round->first && index < round->end && (!round->members || round->members[index]);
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
    for (size_t i = first; i < end; i++)
        if (admits(&round->yield, i) && try_uncompiled(&round->yield, callee->transitions.items[i]))
            return true;
    return false;
}

static Term successor_in_turn(Rewriter *rewriter, const Operator *callee, Rota *rota, const Term *subject)
{
    Machine *machine = rewriter->machine;
    Name known_as = callee->symbol->overloads.items[0].declaration->attributes.known_as;
    if (known_as && spells(known_as, "counter"))
        return term_of_small(rewriter->counted++);

    Round round = {{take_yielded, try_uncompiled, share_nothing, &rewriter->recall, admits},
                   machine,
                   subject,
                   rota->members,
                   .successor = heap_root(&machine->store.heap, TERM_NONE)};
    if (try_round(&round, callee, rota->next, callee->transitions.count) || try_round(&round, callee, 0, rota->next))
        rota->next = round.latest + 1;
    machine->store.heap.top = round.successor;
    return *round.successor;
}

bool rewrite_in_turn(Rewriter *rewriter, Rota *rota, Term *term)
{
    Machine *machine = rewriter->machine;
    const Heap *heap = &machine->store.heap;
    const Operator *callee = plan_operator(machine->plan, store_symbol(&machine->store, *term));
    Term successor = callee->transitions.count ? successor_in_turn(rewriter, callee, rota, term) : TERM_NONE;
    if (!successor)
        return false;
    *term = successor;
    /* A transition counts as a rewrite. */
    if (--machine->fuel < 0 || heap->next > heap->limit)
        machine_poll(machine);
    return true;
}

bool rewrite_anywhere(Rewriter *rewriter, Term *term)
{
    Store *store = &rewriter->machine->store;
    const Symbol *anywhere = rewriter->machine->program->anywhere;
    if (!anywhere)
        return false;
    Term *wrapped = heap_root(&store->heap, store_node(store, anywhere, term, 0));
    bool taken = rewrite_in_turn(rewriter, &rewriter->rotas[anywhere->id], wrapped);
    if (taken)
        *term = *wrapped;
    store->heap.top = wrapped;
    return taken;
}

bool rewrite_at(Rewriter *rewriter, Term *term)
{
    const Machine *machine = rewriter->machine;
    bool stepped = may_hold_transitions(machine->plan, *term) &&
                   rewrite_in_turn(rewriter, &rewriter->rotas[term_symbol(*term)], term);
    if (!stepped)
        stepped = rewrite_anywhere(rewriter, term);
    rewriter->steps_left -= stepped;
    return stepped;
}

Term suspend_elements(Store *store, const Symbol *symbol, const Term *elements, size_t count)
{
    Term chain = TERM_NONE;
    while (count-- > 0)
        chain = suspend_pair(store, symbol, elements[count], chain);
    return chain;
}
