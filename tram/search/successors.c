#include "tram/search/successors.h"

#include "tram/machine/compiler.h"
#include "tram/machine/profile.h"
#include "tram/machine/watch.h"
#include "tram/program/vocabulary.h"
#include "tram/theory/bag.h"

typedef struct {
    Successors *successors;
    TakeSuccessor *take;
    void *context;

    /* A term that holds suspensions is explored in a copy. If a match or a condition reduces one, the walk begins again
     * in a new copy, and passes over what it has dealt with: some tries of a transition, and some matches of the next.
     */
    const Term *original, *copy;
    size_t tries, tries_done, matches, matches_done;
    bool spoilt;
} Walk;

/* Where a subterm stands: it is an argument, or an element, of the term in a root slot. */
typedef struct Position {
    const Term *parent;
    size_t index;
    const struct Position *outer;
    bool eager; /* every operator above would reduce a term here before it did anything else */
} Position;

/* The parent with `term` in that position. It is a suspension, unless it is plain that nothing is left to reduce. */
static Term replace(Machine *machine, const Position *position, Term term)
{
    Store *store = &machine->store;
    Term parent = *position->parent;
    const Symbol *symbol = store_symbol(store, parent);
    bool reduced = position->eager && !term_is_unreduced(term) && plan_operator(machine->plan, symbol)->inert;
    if (!term_is_sequence(symbol, parent)) {
        Term *arguments = store->heap.top;
        for (unsigned i = 0; i < symbol->arity; i++)
            arguments[i] = i == position->index ? term : term_node(parent)->arguments[i];
        return store_node(store, symbol, arguments, reduced && !symbol_has_theory(symbol) ? 0 : NODE_UNREDUCED);
    }
    if (symbol->theory & THEORY_COMM && reduced && !symbol_grouping_matters(symbol))
        return bag_change(store, symbol, parent,
                          &(BagChange){&(Term){term_of_small((int64_t)position->index)}, 1, &term, 1});
    if (symbol->theory & THEORY_COMM)
        return suspend_pair(store, symbol, term, sequence_remove(store, symbol, parent, position->index));
    Term before = sequence_slice(store, symbol, parent, 0, position->index);
    Term after = sequence_slice(store, symbol, parent, position->index + 1, sequence_length(symbol, parent));
    return suspend_pair(store, symbol, before, suspend_pair(store, symbol, term, after));
}

Term term_with_part(Machine *machine, const Term *parent, size_t index, Term part)
{
    return replace(machine, &(Position){parent, .index = index}, part);
}

/* Hands over the successor that has `term` in the position. */
static bool hand_over(const Walk *walk, const Rule *rule, const Position *position, Term term, Term premise)
{
    Machine *machine = walk->successors->machine;
    Heap *heap = &machine->store.heap;
    for (; position; position = position->outer)
        term = replace(machine, position, term);
    if (walk->successors->copies_suspensions)
        term = term_snapshot(&machine->store, term);

    Term *top = heap->top;
    Successor successor = {.transition = rule->axiom, .term = heap_root(heap, term)};
    successor.premise = heap_root(heap, premise);
    /* A transition counts as a rewrite. */
    if (--machine->fuel < 0 || heap->next > heap->limit)
        machine_poll(machine);
    if (machine->profile)
        profile_charge(machine, rule, true);
    bool stops = walk->take(walk->context, &successor);
    if (machine->profile)
        profile_charge(machine, rule, false);
    heap->top = top;
    return stops;
}

/* The general matcher. */

/* What follows a match of a transition. */
typedef struct {
    Continuation next;
    Walk *walk;
    const Rule *rule;
    const Term *subject;
    const Position *position;
} Move;

static bool resume_move(Matcher *matcher, const Continuation *self)
{
    const Move *move = (const Move *)self;
    const Rule *rule = move->rule;
    const Successors *successors = move->walk->successors;
    Machine *machine = successors->machine;
    Term premise = TERM_TRUE;
    if (successors->assumes_conditions && rule->condition)
        premise = machine_instantiate(machine, rule->condition, matcher->bindings);
    Term term = machine_instantiate_rule(machine, rule, matcher->bindings);
    if (machine->watch)
        watch_transition(machine, rule, matcher->bindings, *move->subject, term);
    return hand_over(move->walk, rule, move->position, term, premise);
}

static bool is_spoilt(Walk *walk)
{
    walk->spoilt = walk->copy && !term_equal(&walk->successors->machine->store, *walk->original, *walk->copy);
    return walk->spoilt;
}

/* What comes between a match and its condition. */
typedef struct {
    Continuation next;
    Walk *walk;
    const Continuation *then;
} Turn;

static bool resume_turn(Matcher *matcher, const Continuation *self)
{
    const Turn *turn = (const Turn *)self;
    Walk *walk = turn->walk;
    if (walk->matches++ < walk->matches_done)
        return false;
    if (resume(matcher, turn->then))
        return true;
    walk->matches_done = walk->matches;
    return is_spoilt(walk);
}

/* To try a large transition takes the general matcher as long as dozens of rewrites. A careful plan spends that much
 * fuel, so that a search which does little else soon comes to the poll at which it is optimised. */
static void charge_for_match(Machine *machine, const Rule *rule)
{
    unsigned cost = machine->plan->optimised ? 0 : 2 * rule->slot_count;
    machine->fuel -= cost;
    machine->refunds += cost;
}

static bool try_transition(Walk *walk, const Rule *rule, const Term *subject, const Position *position)
{
    if (walk->tries++ < walk->tries_done)
        return false;
    walk->matches = 0;
    Successors *successors = walk->successors;
    Machine *machine = successors->machine;
    if (machine->profile)
        profile_charge(machine, rule, false);
    const CompiledRule *compiled_rule = compile_transition(machine->plan, rule);
    charge_for_match(machine, rule);
    Matcher matcher = machine_matcher(machine, rule->slot_count + 2);
    matcher.exhaustive = true;
    Move move = {{resume_move}, walk, rule, subject, position};
    Guard guard = guard_of(compiled_rule, &move.next);
    bool assumed = successors->assumes_conditions && rule->conjuncts.count == 1 && !rule->conjuncts.items[0].pattern;
    Turn turn = {{resume_turn}, walk, assumed ? &move.next : &guard.next};
    Term *rest = matcher.bindings + rule->slot_count;
    bool stops = match_anywhere(&matcher, rule->compiled_left, *subject, rest, &turn.next);
    machine->store.heap.top = matcher.bindings;
    if (stops)
        return true;
    walk->tries_done = walk->tries;
    walk->matches_done = 0;
    return is_spoilt(walk);
}

/* Compiled transitions. */

typedef struct {
    Yield yield;
    Walk *walk;
    const Term *subject;
    const Position *position;
} Visit;

static bool take_yielded(Yield *yield, const Rule *transition, const Term *successor)
{
    const Visit *visit = (const Visit *)yield;
    return hand_over(visit->walk, transition, visit->position, *successor, TERM_TRUE);
}

static bool try_uncompiled(Yield *yield, const Rule *transition)
{
    const Visit *visit = (const Visit *)yield;
    return try_transition(visit->walk, transition, visit->subject, visit->position);
}

static Term share(Yield *yield, Term term)
{
    const Successors *successors = ((const Visit *)yield)->walk->successors;
    Parts *parts = successors->parts;
    /* A space that has no parts is keeping its states whole. */
    PartNumber number = parts && parts->all.count ? parts_number(parts, &successors->machine->store, term) : PART_NONE;
    return number ? parts_term(parts, number) : TERM_NONE;
}

/* Takes every transition at the top of the subject. Compiled code reduces each right side before it is put in place. */
static bool try_transitions(Walk *walk, const Operator *callee, const Term *subject, const Position *position)
{
    Machine *machine = walk->successors->machine;
    bool may_reduce = !walk->successors->assumes_conditions && (!position || position->eager);
    const Routine *routine = may_reduce ? plan_compile_transitions(machine->plan, callee->symbol) : NULL;
    if (routine)
        return machine_yield(
            machine, routine, *subject,
            &(Visit){
                {take_yielded, try_uncompiled, share, .recall = &walk->successors->recall}, walk, subject, position}
                 .yield);
    EACH (rule, callee->transitions)
        if (try_transition(walk, rule, subject, position))
            return true;
    return false;
}

/* The walk. */

bool may_hold_transitions(const Plan *plan, Term term)
{
    if (symbol_is_literal(term_symbol(term)))
        return false;
    return !plan->searches || plan_keeps_suspensions(plan) || plan->operators[term_symbol(term)].holds_transitions;
}

bool parts_may_hold_transitions(const Plan *plan, const Symbol *symbol)
{
    if (!plan->searches || plan_keeps_suspensions(plan))
        return !symbol_is_frozen(symbol);
    return plan->operators[symbol->id].holds_transitions_below;
}

static bool explore_application(Walk *walk, Term term, const Position *position);

/* Takes every transition at or below the term. */
static inline bool explore(Walk *walk, Term term, const Position *position)
{
    Machine *machine = walk->successors->machine;
    const Symbol *anywhere = machine->program->anywhere;
    if (anywhere) {
        Term *wrapped = heap_root(&machine->store.heap, store_node(&machine->store, anywhere, &term, 0));
        /* Compiled code would take the term to be of the rule's kind. */
        bool stops = false;
        EACH (rule, plan_operator(machine->plan, anywhere)->transitions)
            stops = stops || try_transition(walk, rule, wrapped, position);
        term = term_follow(term_node(*wrapped)->arguments[0]);
        machine->store.heap.top = wrapped;
        if (stops)
            return true;
    }
    return may_hold_transitions(machine->plan, term) && explore_application(walk, term, position);
}

static bool explore_application(Walk *walk, Term term, const Position *position)
{
    Machine *machine = walk->successors->machine;
    store_check_stack(&machine->store);
    const Symbol *symbol = store_symbol(&machine->store, term);
    const Operator *callee = plan_operator(machine->plan, symbol);
    Term *subject = heap_root(&machine->store.heap, term);
    bool sequence = term_is_sequence(symbol, term);
    bool stops = callee->transitions.count && try_transitions(walk, callee, subject, position);
    size_t count = sequence ? sequence_length(symbol, *subject) : symbol->arity;
    if (!parts_may_hold_transitions(machine->plan, symbol))
        count = 0;

    bool eager = !plan_keeps_suspensions(machine->plan) && (!position || position->eager) &&
                 callee->eager_steps.count == symbol->arity;
    Position inner = {subject, .outer = position, .eager = eager};
    /* A condition may have reduced the subject, if it was a suspension. */
    for (size_t i = 0; !stops && i < count && term_symbol(*subject) == symbol->id; i++) {
        bool is_flat = !(term_node(*subject)->flags & NODE_TREE);
        Term part = term_follow(is_flat ? term_node(*subject)->arguments[i] : sequence_at(symbol, *subject, i));
        inner.index = i;
        stops = !symbol_freezes(symbol, i) && explore(walk, part, &inner);
    }
    machine->store.heap.top = subject;
    return stops;
}

bool successors_of(Successors *successors, Term term, TakeSuccessor *take, void *context)
{
    term = term_follow(term);

    Walk walk = {.successors = successors, .take = take, .context = context};
    if (!successors->copies_suspensions)
        return explore(&walk, term, NULL);

    Store *store = &successors->machine->store;
    Term *original = heap_root(&store->heap, term), *copy = heap_root(&store->heap, term);
    walk.original = original;
    walk.copy = copy;
    bool stops;
    do {
        walk.tries = 0;
        walk.spoilt = false;
        *copy = term_snapshot(store, *original);
        stops = explore(&walk, *copy, NULL);
    } while (walk.spoilt);
    store->heap.top = original;
    return stops;
}
