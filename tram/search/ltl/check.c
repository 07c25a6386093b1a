#include "tram/search/ltl/check.h"

#include "tram/machine/state.h"
#include "tram/search/ltl/spread/checker.h"

/* Through the machine, since the user may have given the constructor equations. */
static Term apply(Machine *machine, const Symbol *symbol, const Term *arguments)
{
    return machine_value(machine, store_node(&machine->store, symbol, arguments, NODE_UNREDUCED));
}

static Term label_of(Machine *machine, const Vocabulary *vocabulary, const Axiom *transition)
{
    if (transition && transition->label)
        return literal_new(SYMBOL_IDENTIFIER, SORT_IDENTIFIER, transition->label, strlen(transition->label));
    return apply(machine, vocabulary->symbols[transition ? KNOWN_UNLABELED : KNOWN_DEADLOCK], NULL);
}

static Term step_at(System *system, const Vocabulary *vocabulary, const Lasso *lasso, size_t index)
{
    Machine *machine = system->machine;
    uint32_t state = lasso->states.items[index], successor = lasso_after(lasso, index);
    const Axiom *transition = system_transition(system, state, successor);
    if (system->listener->refuted && machine_report_is_new(machine)) {
        CounterexampleStep step = {system->number, state, successor, transition, index >= lasso->cycle};
        system->listener->refuted(system->listener->context, &step);
    }
    Term label = label_of(machine, vocabulary, transition);
    return apply(machine, vocabulary->symbols[KNOWN_STEP], (Term[]){space_term(system->space, state), label});
}

/* Pushes a root slot for the path and one for the cycle. */
static Term counterexample(System *system, const Vocabulary *vocabulary, const Lasso *lasso)
{
    Machine *machine = system->machine;
    Heap *heap = &machine->store.heap;
    Term *lists = heap_root(heap, apply(machine, vocabulary->symbols[KNOWN_NO_STEPS], NULL));
    heap_root(heap, lists[0]);
    for (size_t i = 0; i < lasso->states.count; i++) {
        Term step = step_at(system, vocabulary, lasso, i);
        Term *list = &lists[i >= lasso->cycle];
        *list = apply(machine, vocabulary->symbols[KNOWN_STEPS], (Term[]){*list, step});
    }
    return apply(machine, vocabulary->symbols[KNOWN_COUNTEREXAMPLE], lists);
}

/* A check that tells of every move stays on one rank. */
static bool should_spread(Mustering *mustering, const Product *product)
{
    const System *system = product->system;
    return !system->listener->moved && !system->space->holds_suspensions &&
           muster_is_due(mustering, product->vertices.count, product->vertices.count - product->expanded);
}

Term model_check(Machine *machine, const Symbol *symbol, const Term *arguments, const SearchListener *listener,
                 SearchTotals *totals, bool may_spread)
{
    Store *store = &machine->store;
    Term *top = store->heap.top;
    Vocabulary vocabulary = vocabulary_of(store->signature, symbol);
    Formulas formulas = formulas_of_negation(store, &vocabulary, arguments[1]);
    System system = {.machine = machine, .listener = listener, .totals = totals};
    system_start(&system, vocabulary.symbols[KNOWN_SATISFIES], term_follow(arguments[0]));
    Automaton automaton = automaton_of(&formulas);
    Product product = product_of(&system, &automaton);

    Mustering mustering = {machine, DRIVER_MODEL_CHECK, .is_refused = !may_spread};
    Lasso lasso;
    Verdict verdict = VERDICT_OPEN;
    while (verdict == VERDICT_OPEN) {
        if (should_spread(&mustering, &product))
            verdict = check_on_ranks(&mustering, symbol, arguments, &product, &lasso);
        if (verdict == VERDICT_OPEN)
            verdict = product_check_further(&product, &lasso);
    }
    muster_close(&mustering);
    Term result = verdict == VERDICT_FAILS ? counterexample(&system, &vocabulary, &lasso) : TERM_TRUE;
    store->heap.top = top;
    return result;
}
