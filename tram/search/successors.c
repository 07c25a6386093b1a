#include "tram/search/successors.h"

#include "tram/machine/compiler.h"
#include "tram/theory/sequence.h"

typedef struct {
    Successors *successors;
    TakeSuccessor *take;
    void *context;

    /* A term that holds suspensions is explored in a copy. If a condition reduces one, the walk begins again in a new
     * copy, and passes over the matches that it has dealt with. */
    const Term *original, *copy;
    size_t matches, matches_done;
    bool spoilt;
} Walk;

/* Where a subterm stands: it is an argument, or an element, of the term in a root slot. */
typedef struct Position {
    const Term *parent;
    size_t index;
    const struct Position *outer;
} Position;

/* The parent, as a suspension, with `term` in that position. */
static Term replace(Store *store, const Position *position, Term term)
{
    Term parent = *position->parent;
    const Symbol *symbol = store_symbol(store, parent);
    if (!term_is_sequence(symbol, parent)) {
        Term *arguments = memcpy(store->heap.top, term_node(parent)->arguments, symbol->arity * sizeof(Term));
        arguments[position->index] = term;
        return store_node(store, symbol, arguments, NODE_UNREDUCED);
    }
    if (symbol->theory & THEORY_COMM)
        return suspend_pair(store, symbol, term, sequence_remove(store, symbol, parent, position->index));
    Term before = sequence_slice(store, symbol, parent, 0, position->index);
    Term after = sequence_slice(store, symbol, parent, position->index + 1, sequence_length(symbol, parent));
    return suspend_pair(store, symbol, before, suspend_pair(store, symbol, term, after));
}

/* What follows a match of a transition. */
typedef struct {
    Continuation next;
    Walk *walk;
    const Rule *rule;
    const Position *position;
} Move;

static bool resume_move(Matcher *matcher, const Continuation *self)
{
    const Move *move = (const Move *)self;
    const Rule *rule = move->rule;
    const Successors *successors = move->walk->successors;
    Machine *machine = successors->machine;
    Store *store = &machine->store;
    Term *premise = heap_root(&store->heap, TERM_TRUE);
    if (successors->assumes_conditions && rule->condition)
        *premise = machine_instantiate(machine, rule->condition, matcher->bindings);
    Term term = machine_instantiate_rule(machine, rule, matcher->bindings);
    for (const Position *position = move->position; position; position = position->outer)
        term = replace(store, position, term);
    if (successors->copies_suspensions)
        term = term_snapshot(store, term);

    Successor successor = {rule->axiom, heap_root(&store->heap, term), premise};
    /* A transition counts as a rewrite. */
    machine->fuel--;
    machine_poll(machine);
    bool stops = move->walk->take(move->walk->context, &successor);
    store->heap.top = premise;
    return stops;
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
    walk->spoilt = walk->copy && !term_equal(matcher->store, *walk->original, *walk->copy);
    return walk->spoilt;
}

static bool try_transition(Walk *walk, const Rule *rule, const Term *subject, const Position *position)
{
    Successors *successors = walk->successors;
    Machine *machine = successors->machine;
    const CompiledRule *compiled_rule = map_get(&successors->compiled, rule);
    if (!compiled_rule) {
        compiled_rule = compile_rule(machine->plan, rule, 0, NULL);
        map_put(&successors->compiled, rule, compiled_rule);
    }
    Matcher matcher = machine_matcher(machine, rule->slot_count + 2);
    matcher.exhaustive = true;
    Move move = {{resume_move}, walk, rule, position};
    Guard guard = guard_of(compiled_rule, &move.next);
    bool assumed = successors->assumes_conditions && rule->conjuncts.count == 1 && !rule->conjuncts.items[0].pattern;
    Turn turn = {{resume_turn}, walk, assumed ? &move.next : &guard.next};
    Term *rest = matcher.bindings + rule->slot_count;
    bool stops = match_anywhere(&matcher, rule->compiled_left, *subject, rest, &turn.next);
    machine->store.heap.top = matcher.bindings;
    return stops;
}

/* Takes every transition at or below the term. */
static bool explore(Walk *walk, Term term, const Position *position)
{
    term = term_follow(term);
    if (symbol_is_literal(term_symbol(term)))
        return false;
    stack_check();
    Machine *machine = walk->successors->machine;
    const Symbol *symbol = store_symbol(&machine->store, term);
    Term *subject = heap_root(&machine->store.heap, term);
    bool stops = false, sequence = term_is_sequence(symbol, term);
    EACH (rule, plan_operator(machine->plan, symbol)->transitions)
        stops = stops || try_transition(walk, rule, subject, position);
    size_t count = sequence ? sequence_length(symbol, *subject) : symbol->arity;
    /* A condition may have reduced the subject, if it was a suspension. */
    for (size_t i = 0; !stops && i < count && term_symbol(*subject) == symbol->id; i++) {
        Term part = sequence ? sequence_at(symbol, *subject, i) : term_node(*subject)->arguments[i];
        stops = explore(walk, part, &(Position){subject, i, position});
    }
    machine->store.heap.top = subject;
    return stops;
}

bool successors_of(Successors *successors, Term term, TakeSuccessor *take, void *context)
{
    Walk walk = {.successors = successors, .take = take, .context = context};
    if (!successors->copies_suspensions)
        return explore(&walk, term, NULL);

    Store *store = &successors->machine->store;
    Term *original = heap_root(&store->heap, term), *copy = heap_root(&store->heap, term);
    walk.original = original;
    walk.copy = copy;
    bool stops;
    do {
        walk.matches_done = walk.matches;
        walk.matches = 0;
        walk.spoilt = false;
        *copy = term_snapshot(store, *original);
        stops = explore(&walk, *copy, NULL);
    } while (walk.spoilt);
    store->heap.top = original;
    return stops;
}
