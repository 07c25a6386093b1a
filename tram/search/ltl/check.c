#include "tram/search/ltl/check.h"

#include "tram/machine/state.h"
#include "tram/search/ltl/components.h"
#include "tram/search/ltl/lasso.h"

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

/* The product doubles between two checks, so together they cost about twice as much as the last. */
static Term decide(System *system, const Vocabulary *vocabulary)
{
    Automaton automaton = automaton_of(system->formulas);
    Product product = product_of(system, &automaton);
    for (bool grows = true; grows;) {
        grows = product_grow(&product);
        const uint32_t *components = accepting_components(&product);
        if (components) {
            Lasso lasso = lasso_through(&product, components);
            return counterexample(system, vocabulary, &lasso);
        }
    }
    return TERM_TRUE;
}

Term model_check(Machine *machine, const Symbol *symbol, const Term *arguments, const SearchListener *listener,
                 SearchTotals *totals)
{
    Store *store = &machine->store;
    Term *top = store->heap.top;
    Vocabulary vocabulary = vocabulary_of(store->signature, symbol);
    Formulas formulas = formulas_of_negation(store, &vocabulary, arguments[1]);
    System system = {.machine = machine,
                     .listener = listener,
                     .totals = totals,
                     .formulas = &formulas,
                     .satisfies = vocabulary.symbols[KNOWN_SATISFIES]};
    system_start(&system, term_follow(arguments[0]));
    Term result = decide(&system, &vocabulary);
    totals->depth = system_depth(&system);
    store->heap.top = top;
    return result;
}
