/* Forks: which operators may lead to one, how far down they are recorded, and how one leaves the rank.
 *
 * A call that proves large shows that the next may be large too, so it earns
 * an allowance of calls to forking routines. Those go to the top of the next call's
 * tree, and cost a small share of the work that earned them. */
#include "tram/machine/state.h"

#include <assert.h>

enum {
    ALLOWANCE_PER_GRAIN = 8,
    /* A first descent may be a long chain, and every fork on it is worth having. */
    ALLOWANCE_FIRST = 1 << 17,
    /* After a join the descent has reached the leaves, where forks are not. */
    ALLOWANCE_AMONG_LEAVES = 128
};

/* The survey. It may find forks that the compiler does not make, which costs only some allowance. */

typedef struct {
    bool holds_work, may_fork;
} Prospect;

static bool may_fork_argument(const Plan *plan, const Symbol *symbol, unsigned argument)
{
    Strategy eager = plan_eager_steps(plan, symbol);
    for (size_t i = 0; i < eager.count; i++)
        if (eager.steps[i].argument == argument && (plan->forks == FORKS_AUTOMATIC || eager.steps[i].group))
            return true;
    return false;
}

static Prospect prospect_of(const Plan *plan, const Pattern *pattern)
{
    if (!pattern || pattern->kind != PATTERN_APPLICATION)
        return (Prospect){0};
    stack_check();
    const OperatorFacts *callee = &plan->operators[pattern->symbol->id];
    Prospect whole = {callee->recurses, callee->forks};
    unsigned heavy = 0;
    for (unsigned i = 0; i < pattern->count; i++) {
        Prospect part = prospect_of(plan, pattern->arguments[i]);
        heavy += part.holds_work && may_fork_argument(plan, pattern->symbol, i);
        whole.holds_work |= part.holds_work;
        whole.may_fork |= part.may_fork || heavy > 1;
    }
    return whole;
}

static bool may_fork(const Plan *plan, const Pattern *pattern)
{
    return prospect_of(plan, pattern).may_fork;
}

static bool learn_forks(Plan *plan, const Operator *callee)
{
    bool *forks = &plan->operators[callee->symbol->id].forks;
    if (*forks || callee->inlined || plan_remembers(plan, callee->symbol))
        return false;
    EACH (rule, callee->rules)
        *forks |= may_fork(plan, rule->right) || may_fork(plan, rule->condition);
    return *forks;
}

static void survey(Plan *plan)
{
    plan->forking = NEW_ARRAY(Routine *, plan->program->module->signature->symbol_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = plan->reached.count; i-- > 0;)
            changed |= learn_forks(plan, plan->reached.items[i]);
    }
}

bool forks_begin(Machine *machine, const Pattern *input)
{
    Plan *plan = machine->plan;
    /* Whether a behavioural axiom applies depends on the rewrites before it. */
    if (plan->forks == FORKS_NONE || plan->program->behavioural)
        return false;
    if (!plan->forking)
        survey(plan);
    if (!may_fork(plan, input))
        return false;
    machine->routines = plan->forking;
    machine->deque.forks.count = machine->deque.first = 0;
    machine->deque.allowance = ALLOWANCE_FIRST;
    return true;
}

/* An operator that cannot lead to a fork runs its plain routine. While it does, the machine's table is still the
 * forking one, so a suspension that it forces may fork after all. */
const Routine *forks_compile(Machine *machine, const Symbol *symbol)
{
    Plan *plan = machine->plan;
    return plan->forking[symbol->id] =
               plan->operators[symbol->id].forks ? plan_compile_forking(plan, symbol) : plan_compile(plan, symbol);
}

/* The allowance. */

static void allow(Deque *deque, int64_t calls)
{
    if (deque->allowance < calls)
        deque->allowance = calls;
}

static Term run_and_earn(Machine *machine, const Symbol *symbol, Term *arguments)
{
    Heap *heap = &machine->store.heap;
    heap->top = arguments + symbol->arity;
    const Routine *routine = machine_routine(machine, symbol);
    heap->top = arguments;

    uint64_t start = machine_steps(machine);
    Term result = machine_run(machine, routine);
    uint64_t steps = machine_steps(machine) - start;
    if (steps >= machine->pace.grain)
        allow(&machine->deque, (int64_t)(ALLOWANCE_PER_GRAIN * steps / machine->pace.grain));
    return result;
}

Term service_call(Machine *machine, const Instruction *instruction, Term *operands)
{
    return run_and_earn(machine, instruction->data, operands);
}

Term forks_hand_over(Machine *machine, const Symbol *symbol)
{
    machine->refunds++; /* both routines count this call */
    machine->routines = machine->plan->routines;
    Term result = run_and_earn(machine, symbol, machine->store.heap.top);
    machine->routines = machine->plan->forking;
    return result;
}

Term forks_call(Machine *machine, const Symbol *symbol, bool is_wide)
{
    if (is_wide)
        allow(&machine->deque, ALLOWANCE_AMONG_LEAVES);
    if (machine->plan->forking)
        machine->routines = machine->plan->forking;
    Term result = run_and_earn(machine, symbol, machine->store.heap.top);
    machine->routines = machine->plan->routines;
    return result;
}

Term machine_run_fork(Machine *machine, Term term)
{
    machine->deque.allowance = ALLOWANCE_AMONG_LEAVES;
    return machine_value(machine, term);
}

/* The deque. */

void forks_push(Machine *machine, Site *site, const Term *operands)
{
    PUSH(machine->deque.forks, (Fork){site, operands, .born = machine_steps(machine)});
    if (machine->scheduler.forked)
        machine->scheduler.forked(machine->scheduler.context);
}

Term forks_join(Machine *machine)
{
    Deque *deque = &machine->deque;
    assert(deque->forks.count && machine->routines == machine->plan->forking);
    Fork fork = deque->forks.items[--deque->forks.count];
    if (deque->first > deque->forks.count)
        deque->first = deque->forks.count;
    if (!fork.left) {
        if (deque->allowance > ALLOWANCE_AMONG_LEAVES)
            deque->allowance = ALLOWANCE_AMONG_LEAVES;
        return TERM_NONE;
    }
    Term result = machine->scheduler.join(machine->scheduler.context, fork.id);
    allow(deque, ALLOWANCE_AMONG_LEAVES);
    /* No safe point follows for a fork that is to be reduced here, and other tasks may have filled the nursery. */
    Heap *heap = &machine->store.heap;
    if (!result && heap->next > heap->limit)
        heap_make_room(heap);
    return result;
}

bool machine_next_fork(Machine *machine, ForkView *view)
{
    Deque *deque = &machine->deque;
    uint64_t now = machine_steps(machine);
    while (deque->first < deque->forks.count && deque->forks.items[deque->first].left)
        deque->first++;
    for (size_t i = view->number > deque->first ? view->number : deque->first; i < deque->forks.count; i++) {
        const Fork *fork = &deque->forks.items[i];
        if (!fork->left && fork->shown <= now) {
            *view = (ForkView){i + 1, now - fork->born, &fork->site->backoff, fork->operands, fork->site->count};
            return true;
        }
    }
    return false;
}

Term machine_fork_term(Machine *machine, ForkView view)
{
    const Fork *fork = &machine->deque.forks.items[view.number - 1];
    return machine_instantiate(machine, fork->site->template, fork->operands);
}

void machine_fork_leaves(Machine *machine, ForkView view, uint32_t fork_id)
{
    Fork *fork = &machine->deque.forks.items[view.number - 1];
    assert(!fork->left);
    fork->left = true;
    fork->id = fork_id;
}

void machine_fork_stays(Machine *machine, ForkView view)
{
    machine->deque.forks.items[view.number - 1].shown = machine_steps(machine) + view.age + 1;
}

/* The scheduler. */

void machine_schedule(Machine *machine, Scheduler scheduler)
{
    machine->scheduler = scheduler;
    machine_pace(machine, (Pace){.beat = QUANTUM, .grain = QUANTUM});
}

bool machine_makes_forks(const Machine *machine)
{
    return machine->plan->forks != FORKS_NONE;
}

void machine_pace(Machine *machine, Pace pace)
{
    machine->pace = pace;
    machine->next_beat = machine_steps(machine) + pace.beat;
}
