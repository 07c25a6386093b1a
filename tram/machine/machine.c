/* Takes a reduction from plan to plan: careful at first, optimised once it has run for a while.
 *
 * A reduction is pure, so the way to change plans is to abandon it with FAULT_RESTART and begin again. That
 * happens once the program has done OPTIMISE_AFTER rewrites, and whenever a speculation proves false. */
#include "tram/machine/probe.h"

#include "tram/program/repetition.h"
#include "tram/theory/abbreviation.h"

/* Rewrites after which a program is worth a survey. */
enum { OPTIMISE_AFTER = 5 * QUANTUM };

/* A plan that a new term has spoilt shows what the next will cost: about this many rewrites for each operator. */
enum { REWRITES_TO_COMPILE = 1000 };

static bool is_worth_optimising(const Program *program)
{
    return program->work >=
           OPTIMISE_AFTER + (program->optimised ? REWRITES_TO_COMPILE * program->optimised->reached.count : 0);
}

Machine *machine_new(const TramHost *host)
{
    Machine *machine = allocate(sizeof *machine);
    machine->fuel = QUANTUM;
    machine->store.random_seed = host->random_seed;
    if (heap_open(&machine->store.heap, host->memory_limit))
        return machine;
    heap_close(&machine->store.heap);
    return NULL;
}

void machine_free(Machine *machine)
{
    if (!machine)
        return;
    if (machine->accelerator.close)
        machine->accelerator.close(machine->accelerator.context);
    heap_close(&machine->store.heap);
}

Store *machine_store(Machine *machine)
{
    return &machine->store;
}

void machine_force_tier(Machine *machine, ForcedTier forced_tier)
{
    machine->forced_tier = forced_tier;
}

uint64_t machine_steps(const Machine *machine)
{
    return machine->calls + (uint64_t)(QUANTUM - machine->fuel);
}

uint64_t machine_rewrites(const Machine *machine)
{
    return machine_steps(machine) - machine->refunds + machine->credit;
}

void machine_credit(Machine *machine, uint64_t rewrites)
{
    machine->credit += rewrites;
}

static void adopt(Machine *machine, Plan *plan)
{
    plan->profiled = machine->profile;
    machine->plan = plan;
    machine->routines = plan->routines;
    machine->addresses = plan->addresses;
}

void machine_enter(Machine *machine, Module *module, Mode mode)
{
    Program *program = program_of(module, mode);
    if (program != machine->program)
        machine_clear_memo(machine);
    machine->program = program;
    machine->store.signature = module->signature;
    machine->store.conjunction = program->conjunction;
    machine->store.exclusive_or = program->exclusive_or;
    adopt(machine, plan_careful(program, &machine->store));
}

static void account(Machine *machine)
{
    uint64_t calls = (uint64_t)(QUANTUM - machine->fuel);
    machine->calls += calls;
    machine->fuel = QUANTUM;
    if (machine->plan->optimised)
        machine->plan->work += calls;
    else
        machine->program->work += calls;
}

static void accelerate(Machine *machine, bool wait)
{
    if (machine->plan->optimised && machine->accelerator.poll)
        machine->accelerator.poll(machine->accelerator.context, machine, wait);
}

void machine_poll(Machine *machine)
{
    Heap *heap = &machine->store.heap;
    stack_check();
    if (heap->top > heap->roots_end)
        fault_raise(FAULT_DEPTH);
    if (heap->next > heap->limit)
        heap_make_room(heap);
    if (machine->fuel >= 0)
        return;

    account(machine);
    check_limits(0);
    if (machine->last_call && machine->calls > machine->last_call)
        fault_raise(FAULT_ENOUGH);
    if (machine->scheduler.heartbeat && machine->calls >= machine->next_beat)
        machine->scheduler.heartbeat(machine->scheduler.context);
    accelerate(machine, false);
    if (!machine->plan->optimised && machine->restartable && is_worth_optimising(machine->program))
        fault_raise(FAULT_RESTART);
}

static void optimise(Machine *machine, const Pattern *input)
{
    Program *program = machine->program;
    /* Only the rank that leads a reduction reports its costs. */
    Forks forks = !machine->scheduler.join || machine->profile ? FORKS_NONE
                  : machine->scheduler.automatic               ? FORKS_AUTOMATIC
                                                               : FORKS_MARKED;
    program->optimised = plan_optimised(program, &machine->store, input, forks);
    program->work = 0;
    adopt(machine, program->optimised);
    if (machine->forced_tier == FORCED_NATIVE)
        accelerate(machine, true);
}

static void choose_plan(Machine *machine, const Pattern *input, bool hot)
{
    Program *program = machine->program;
    if (machine->watch)
        adopt(machine, plan_watched(machine));
    else if (program->optimised && plan_covers(program->optimised, input))
        adopt(machine, program->optimised);
    else if (machine->forced_tier == FORCED_CAREFUL)
        return;
    else if (hot || machine->forced_tier != FORCED_NONE || is_worth_optimising(program))
        optimise(machine, input);
}

Speculations machine_failed_speculations(const Machine *machine)
{
    return machine->program->failed_speculations;
}

void machine_set_failed_speculations(Machine *machine, Speculations failed)
{
    Program *program = machine->program;
    /* A plan that assumes too much is noticed when it is next chosen, but not one that assumes too little. */
    if (program->failed_speculations & ~failed)
        program->optimised = NULL;
    program->failed_speculations = failed;
}

void machine_speculation_fails(Machine *machine, Speculations failed)
{
    /* The next passage on the same module is likely to do as this one did. */
    for (Program *program = machine->program; program; program = program->base)
        program->failed_speculations |= failed;
    if (machine->plan->speculations & failed)
        fault_raise(FAULT_RESTART);
}

void machine_abandon(Machine *machine)
{
    machine_speculation_fails(machine, SPECULATE_COMPLETE);
    fault_raise(FAULT_RESTART);
}

void machine_prepare(Machine *machine, const Pattern *input, Speculations failed)
{
    machine_set_failed_speculations(machine, failed);
    choose_plan(machine, input, true);
    forks_begin(machine, input);
}

typedef struct {
    Machine *machine;
    const Pattern *input;
    Term result;
} Reduction;

/* Whether the pattern has at most `*room` applications. */
static bool is_small(const Pattern *pattern, size_t *room)
{
    for (size_t i = 0; i < pattern->count; i++)
        if (!(*room)-- || !is_small(pattern->arguments[i], room))
            return false;
    return true;
}

static void attempt(void *argument)
{
    Reduction *reduction = argument;
    Machine *machine = reduction->machine;
    profile_begin(machine);
    const Conductor *conductor = &machine->program->conductor;
    if (conductor->conduct)
        reduction->result = conductor->conduct(conductor->context, machine);
    else if (machine->watch)
        reduction->result = watch_force(machine, machine_instantiate(machine, reduction->input, NULL));
    /* Only compiled code forks. */
    else if (forks_begin(machine, reduction->input) && is_small(reduction->input, &(size_t){1000}))
        reduction->result = machine_run(machine, plan_compile_forking_term(machine->plan, reduction->input));
    else
        reduction->result = machine_evaluate(machine, reduction->input, NULL);
}

/* Whether an attempt may abbreviate formulas. None may be shown to a watcher, or sent to another rank. */
static bool may_abbreviate(const Machine *machine)
{
    return !machine->watch && machine->plan->forks == FORKS_NONE && !machine->plan->searches &&
           !machine->program->conductor.conduct;
}

/* Ends an attempt that has made abbreviations, and returns whether it has to be made again without them. */
static bool drop_abbreviations(Machine *machine, Fault fault, Term *result)
{
    Store *store = &machine->store;
    bool stands = fault != FAULT_RESTART || store->may_abbreviate;
    if (fault == FAULT_NONE) {
        bool *outlines = store->outlines;
        bool is_outline = outlines && is_abbreviation(store, *result);
        *result = is_outline ? abbreviation_outline(store, *result) : *result;
        stands = (outlines ? !term_has_abbreviation(store, *result) : term_is_truth(*result)) &&
                 !module_inspects_formulas(machine->program->module);
        if (stands && is_outline)
            *outlines = true;
    }
    store->diagrams = NULL;
    machine_clear_memo(machine);
    return !stands;
}

Term machine_reduce(Machine *machine, const Pattern *input)
{
    Heap *heap = &machine->store.heap;
    Reduction reduction = {machine, input, TERM_NONE};
    Term *top = heap->top;
    uint64_t rewrites = machine_rewrites(machine);
    machine->reports_made = 0;
    bool hot = false, in_full = false;
    for (bool again = false;; again = true) {
        choose_plan(machine, input, hot);
        /* Reductions that are each too short to poll may still be hot together. */
        if (machine->plan->work >= QUANTUM)
            accelerate(machine, false);
        if (heap->next > heap->limit)
            heap_make_room(heap);
        machine->reports = 0;
        if (machine->search.begin)
            machine->search.begin(machine->search.context, again);
        machine->observed = machine->program->mode != MODE_REDUCE;
        machine->restartable = !machine->watch && machine->forced_tier != FORCED_CAREFUL;
        machine->store.may_abbreviate = !in_full && may_abbreviate(machine);
        Fault fault = fault_catch(attempt, &reduction);
        hot = !machine->store.diagrams || !drop_abbreviations(machine, fault, &reduction.result);
        if (!hot) {
            in_full = true;
            fault = FAULT_RESTART;
        }
        machine->store.may_abbreviate = false;
        machine->restartable = false;
        machine->routines = machine->plan->routines;
        account(machine);
        /* A snapshot puts provisional terms in order, so that every plan shows them alike. */
        if (fault == FAULT_NONE)
            return plan_keeps_suspensions(machine->plan) ? term_snapshot(&machine->store, reduction.result)
                                                         : reduction.result;
        if (fault != FAULT_RESTART)
            fault_raise(fault);
        heap->top = top;
        machine->refunds += machine_rewrites(machine) - rewrites;
        if (machine->scheduler.restart)
            machine->scheduler.restart(machine->scheduler.context);
    }
}

static void reduce_to_the_end(void *argument)
{
    Reduction *reduction = argument;
    reduction->result = machine_reduce(reduction->machine, reduction->input);
}

Term machine_reduce_within(Machine *machine, const Pattern *input, uint64_t steps, bool *outlined)
{
    Reduction reduction = {machine, input, TERM_NONE};
    ForcedTier tier = machine->forced_tier;
    machine->forced_tier = FORCED_CAREFUL;
    machine->last_call = machine_steps(machine) + steps;
    machine->store.outlines = outlined;
    Fault fault = fault_catch(reduce_to_the_end, &reduction);
    machine->store.outlines = NULL;
    machine->last_call = 0;
    machine->forced_tier = tier;
    if (fault == FAULT_ENOUGH || fault == FAULT_DEPTH)
        machine_recover(machine);
    else if (fault)
        fault_raise(fault);
    return reduction.result;
}

Term machine_reduce_supplied(Machine *machine, const Pattern *term)
{
    if (machine->plan->optimised && !plan_covers(machine->plan, term)) {
        PUSH(machine->program->supplied, term);
        fault_raise(FAULT_RESTART);
    }
    return machine_evaluate(machine, term, NULL);
}

bool machine_report_is_new(Machine *machine)
{
    if (++machine->reports <= machine->reports_made)
        return false;
    machine->reports_made = machine->reports;
    return true;
}

const char *machine_remark(const Machine *machine)
{
    return machine->remark;
}

void machine_recover(Machine *machine)
{
    machine->remark[0] = '\0';
    if (machine->search.forget)
        machine->search.forget(machine->search.context);
    machine->watch = machine->rewriter_watch = NULL;
    machine_clear_memo(machine);
    if (machine->accelerator.abandon)
        machine->accelerator.abandon(machine->accelerator.context);
    heap_reset(&machine->store.heap);
}
