#include "tram/coordinate/chemical/tasks.h"

#include "tram/coordinate/chemical/grid.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/placement.h"
#include "tram/term/string.h"

/* Failures. */

static Term result_or_failure(Chemistry *chemistry, Store *store, Term result, Term reactants)
{
    blame_misfit(chemistry, reactants);
    Trouble trouble = chemistry->trouble;
    chemistry->trouble = TROUBLE_NONE;
    if (trouble != TROUBLE_FAILURE)
        return trouble ? TERM_NONE : result;
    Failure failure = chemistry->failure;
    Term parts[] = {literal_of_string(failure.message, strlen(failure.message)),
                    term_of_small(failure.rule ? (int64_t)failure.rule->number : -1)};
    return build_core(chemistry, store, CORE_FAILURE, parts);
}

bool chemistry_has_failed(Chemistry *chemistry, Term result)
{
    if (!is_core(chemistry, result, CORE_FAILURE))
        return false;
    const Term *parts = term_node(result)->arguments;
    const char *message = term_literal(string_terminated(parts[0]))->bytes;
    if (chemistry->trouble != TROUBLE_FAILURE)
        chemistry->failure = (Failure){format_string("%s", message),
                                       term_small(parts[1]) < 0 ? NULL : chemistry->rules.items[term_small(parts[1])]};
    chemistry->trouble = TROUBLE_FAILURE;
    return true;
}

/* One task. */

static Term call_plainly(Machine *machine, const Generated *function, const Term *arguments)
{
    Routine **routines = machine->routines;
    machine->routines = machine->plan->routines;
    Term result = call_generated(machine, function, arguments);
    machine->routines = routines;
    return result;
}

static Term invoke(Store *store, const Symbol *symbol, const Term *operands)
{
    Chemistry *chemistry = chemistry_at(symbol);
    Machine *machine = machine_of(store);
    if (chemistry->tentative && !chemistry->trouble)
        chemistry->trouble = TROUBLE_ELSEWHERE;
    if (chemistry->trouble)
        return TERM_FALSE;
    const Generated *function = chemistry->jobs.items[term_small(operands[0])].function;
    const Term *arguments = function->symbol->arity ? term_node(operands[1])->arguments : operands;
    machine->refunds++;
    size_t skips = chemistry->skips;
    chemistry->skips = 0; /* other tasks may run meanwhile */
    Term result;
    /* A fork could take work away from its resource. */
    if (chemistry->grid || !machine->plan->forking) {
        result = call_generated(machine, function, arguments);
    } else {
        memcpy(store->heap.top, arguments, function->symbol->arity * sizeof(Term));
        result = forks_call(machine, function->symbol, false);
    }
    chemistry->skips = skips;
    return result;
}

Term attempt_task(Chemistry *chemistry, Machine *machine, Term task)
{
    Heap *heap = &machine->store.heap;
    const Term *parts = term_node(task)->arguments;
    ChemicalJob job = chemistry->jobs.items[term_small(parts[TASK_JOB])];
    Term *operands = heap_root(heap, parts[TASK_OPERANDS]);
    Term result = call_plainly(machine, job.function, term_node(*operands)->arguments);
    Term reactants = term_node(*operands)->arguments[0];
    heap->top = operands;
    if (job.is_trial && !did_fit(chemistry))
        result = TERM_FALSE;
    return result_or_failure(chemistry, &machine->store, result, reactants);
}

static Term attempt(Store *store, const Symbol *symbol, const Term *operands)
{
    machine_of(store)->refunds += 2; /* this call and the one before only hand out the task */
    return attempt_task(chemistry_at(symbol), machine_of(store), operands[0]);
}

static Term perform(Store *store, const Symbol *symbol, const Term *operands)
{
    Chemistry *chemistry = chemistry_at(symbol);
    if (chemistry->trouble)
        return TERM_FALSE;
    Term result = perform_at_place(chemistry, machine_of(store), operands);
    if (!result)
        chemistry->trouble = TROUBLE_ELSEWHERE;
    return !result || chemistry_has_failed(chemistry, result) ? TERM_FALSE : result;
}

/* Batches. */

bool tasks_may_fork(const Vessel *vessel)
{
    return !vessel->chemistry->grid && vessel->machine->plan->forking;
}

static Term tree_of(Vessel *vessel, const Term *leaves, size_t count)
{
    if (count == 1)
        return *leaves;
    Term halves[] = {tree_of(vessel, leaves, count / 2), tree_of(vessel, leaves + count / 2, count - count / 2)};
    return build_core(vessel->chemistry, &vessel->machine->store, CORE_BOTH, halves);
}

Term perform_together(Vessel *vessel, Term *tasks)
{
    Machine *machine = vessel->machine;
    size_t count = (size_t)(machine->store.heap.top - tasks);
    *tasks = tree_of(vessel, tasks, count);
    machine->store.heap.top = tasks;
    return forks_call(machine, vessel->chemistry->core[CORE_PERFORM_ALL]->symbol, count > 1);
}

void vessel_perform_tasks(Vessel *vessel)
{
    if (vessel->chemistry->grid) {
        place_tasks(vessel);
        return;
    }
    Heap *heap = &vessel->machine->store.heap;
    Term *tasks = heap->top;
    while (*vessel->tasks != TERM_FALSE)
        heap_root(heap, list_pop(vessel->tasks));
    if (heap->top > tasks)
        vessel_pour(vessel, perform_together(vessel, tasks));
}

/* The whole. */

static void begin_attempt(Chemistry *chemistry)
{
    chemistry->trouble = TROUBLE_NONE;
    chemistry->tentative = false;
    chemistry->skips = 0;
    chemistry->traced = 0;
    EACH (rule, chemistry->rules)
        rule->reactions = 0;
}

static Term start(Store *store, const Symbol *symbol, const Term *operands)
{
    Chemistry *chemistry = chemistry_at(symbol);
    Machine *machine = machine_of(store);
    begin_attempt(chemistry);
    if (chemistry->has_grid)
        grid_open(chemistry, machine);
    Term *result = heap_root(&store->heap, TERM_NONE);
    *result = call_plainly(machine, chemistry->core[CORE_MAIN], operands);
    *result = result_or_failure(chemistry, store, *result, TERM_FALSE);
    if (chemistry->has_grid)
        grid_close(chemistry->grid);
    store->heap.top = result;
    return *result;
}

static void take_part(void *context, Exchange *exchange)
{
    Chemistry *chemistry = context;
    begin_attempt(chemistry);
    grid_serve(chemistry, chemistry->machine, exchange);
}

void chemistry_enter(Chemistry *chemistry, Machine *machine)
{
    chemistry->machine = machine;
    machine_add_driver(machine, DRIVER_CHEMICAL, (Driver){chemistry, take_part});
    machine_enter(machine, chemistry->module, MODE_REDUCE);
    /* A reduction that changed its plan would begin again, but loads and what was shown of them would not. */
    if (chemistry->has_grid)
        machine->program->work = UINT32_MAX;
}

const Primitive start_primitive = {"start", .call_host = start};
const Primitive invoke_primitive = {"invoke", .call_host = invoke};
const Primitive attempt_primitive = {"attempt", .call_host = attempt};
const Primitive perform_primitive = {"perform", .call_host = perform};
