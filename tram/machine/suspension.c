/* Suspensions: making them from templates, and reducing them.
 *
 * A suspension is an application that is yet to be reduced. Once it has been, it is overwritten
 * with its value, for all who share it: graph reduction, or call by need (Wadsworth, 1971). */
#include "tram/machine/state.h"

#include <assert.h>

Term machine_instantiate(Machine *machine, const Pattern *template, const Term *slots)
{
    if (template->kind != PATTERN_APPLICATION)
        return template->kind == PATTERN_VARIABLE && template->slot != SLOT_NONE ? slots[template->slot]
                                                                                 : store_leaf(template);
    stack_check();
    Heap *heap = &machine->store.heap;
    Term *arguments = heap->top;
    for (size_t i = 0; i < template->count; i++)
        heap_root(heap, term_follow(machine_instantiate(machine, template->arguments[i], slots)));

    const Operator *callee = plan_operator(machine->plan, template->symbol);
    bool reduced = callee->inert && !symbol_has_theory(template->symbol);
    for (size_t i = 0; reduced && i < callee->eager_steps.count; i++)
        reduced = !term_is_unreduced(arguments[callee->eager_steps.steps[i].argument]);
    Term term = store_node(&machine->store, template->symbol, arguments, reduced ? 0 : NODE_UNREDUCED);
    heap->top = arguments;
    return term;
}

Term suspend_pair(Store *store, const Symbol *symbol, Term left, Term right)
{
    if (!left || !right)
        return left ? left : right;
    return store_node(store, symbol, (Term[]){left, right}, NODE_UNREDUCED);
}

Term machine_instantiate_rule(Machine *machine, const Rule *rule, const Term *slots)
{
    Store *store = &machine->store;
    const Symbol *symbol = rule->left->symbol;
    Term before = slots[rule->slot_count], after = slots[rule->slot_count + 1];
    return suspend_pair(store, symbol, before,
                        suspend_pair(store, symbol, machine_instantiate(machine, rule->right, slots), after));
}

Term machine_force_node(Machine *machine, Term suspension)
{
    Node *node = term_node(suspension);
    if (node->symbol == SYMBOL_INDIRECTION)
        return node->arguments[0];
    assert(node->flags & NODE_UNREDUCED && node->symbol != SYMBOL_UNDER_WAY);
    stack_check();
    Heap *heap = &machine->store.heap;
    const Symbol *symbol = machine->store.signature->symbols[node->symbol];
    const Routine *routine = machine_routine(machine, symbol);
    Term *kept = heap_root(heap, suspension), *arguments = heap->top;
    /* While it is under way the suspension lets go of its arguments, or it would keep the whole of a stream. */
    for (unsigned i = 0; i < node->size; i++) {
        arguments[i] = node->arguments[i];
        node->arguments[i] = TERM_NONE;
    }
    heap->top += node->size;
    node->symbol = SYMBOL_UNDER_WAY;
    node->size = 0;

    Strategy eager = plan_eager_steps(machine->plan, symbol);
    for (size_t i = 0; i < eager.count; i++) {
        Term *argument = &arguments[eager.steps[i].argument];
        *argument = machine_value(machine, *argument);
    }
    heap->top = arguments;
    Term value = machine_run(machine, routine);
    heap_update(heap, *kept, value);
    heap->top = kept;
    return value;
}
