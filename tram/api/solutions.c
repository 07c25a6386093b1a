/* Iterators over the solutions of a match or a search.
 *
 * The matcher and the search call back with each solution, so an iterator keeps some ahead, and ends the run when it
 * has enough. A search then goes on from its bookmark. A match has none: it runs again, passes over what it has given,
 * and looks ahead for as much work again as that took. Those runs grow geometrically, so together they cost a few
 * times the last. */
#include "tram/api/call.h"
#include "tram/command/event.h"
#include "tram/command/handles.h"
#include "tram/command/meter.h"
#include "tram/command/runtime.h"
#include "tram/elaborate/library.h"
#include "tram/machine/service.h"
#include "tram/program/lowering.h"
#include "tram/program/membership.h"
#include "tram/program/slots.h"
#include "tram/search/predicate.h"
#include "tram/syntax/printer.h"
#include "tram/theory/value.h"

enum { LOOKAHEAD_LEAST = 64 };

typedef struct {
    const Pattern *state;
    const Pattern **values; /* by slot */
} Found;

typedef struct Problem {
    Continuation next;
    Tram *tram;
    Module *module;
    void (*run)(void *problem);
    const Pattern *pattern, *subject;
    const Pattern *condition; /* of a match, if its pattern was lowered to one; else NULL */
    Slots slots, bound;       /* the variables as the host wrote them, and those that a match binds */
    Term mark;                /* tells this search's solutions from those of one inside a condition */
    Bookmark *bookmark;

    VECTOR(Found) ahead;
    size_t taken, given; /* from `ahead`, and in all */
    bool exhausted, has_current;

    /* Of the run under way. Work is counted in checks of the limits. */
    size_t seen, work, work_limit;
} Problem;

static void check_lookahead(void *context, size_t scratch)
{
    Problem *problem = context;
    LimitCheck meter = meter_limit_check(problem->tram);
    meter.check(meter.context, scratch);
    if (++problem->work > problem->work_limit)
        fault_raise(FAULT_ENOUGH);
}

/* Whether the solution at hand is one that the host has yet to be given. */
static bool is_new(Problem *problem)
{
    /* Only new work is charged to the budget. */
    if (++problem->seen == problem->given)
        meter_start(problem->tram);
    return problem->seen > problem->given;
}

static const Pattern *exported(const Problem *problem, Term term)
{
    return value_export(machine_store(problem->tram->machine), &problem->tram->library->names, term);
}

static void keep(Problem *problem, Found found)
{
    if (!problem->ahead.count) {
        meter_check_rewrites(problem->tram);
        problem->work_limit = 2 * problem->work + 1;
    }
    PUSH(problem->ahead, found);
    if (problem->ahead.count >= problem->given + LOOKAHEAD_LEAST)
        fault_raise(FAULT_ENOUGH);
}

/* Lowering may have given one of the host's variables a wider sort, and made up others. */
static void assign(const Problem *problem, Found found, const Pattern *variable, Term value)
{
    uint32_t slot = slots_find(&problem->slots, variable);
    for (size_t i = 0; slot == SLOT_NONE && i < problem->slots.variables.count; i++)
        if (spells(variable->variable->name,
                   widened_name(problem->module->signature, problem->slots.variables.items[i]->variable)))
            slot = (uint32_t)i;
    if (slot != SLOT_NONE)
        found.values[slot] = exported(problem, value);
}

static bool matched(Matcher *matcher, const Continuation *self)
{
    Problem *problem = (Problem *)self;
    if (!is_new(problem))
        return false;
    Found found = {problem->subject, NEW_ARRAY(const Pattern *, problem->slots.variables.count)};
    EACH (variable, problem->bound.variables)
        assign(problem, found, variable, matcher->bindings[variable_index]);
    keep(problem, found);
    return false;
}

static void run_match(void *argument)
{
    Problem *problem = argument;
    Machine *machine = problem->tram->machine;
    Store *store = machine_store(machine);
    size_t count = problem->bound.variables.count;
    const CompiledPattern *compiled = problem->condition ? compile_binding_pattern(store, problem->pattern)
                                                         : compile_pattern(store, problem->pattern);
    Guard guard = {0};
    if (problem->condition)
        guard = guard_of(compile_condition(machine->plan, problem->condition, count), &problem->next);
    Matcher matcher = machine_matcher(machine, count);
    matcher.exhaustive = true;
    match(&matcher, compiled, value_import(store, problem->subject), problem->condition ? &guard.next : &problem->next);
}

static void reached(void *context, const Solution *solution)
{
    Problem *problem = context;
    if (solution->remark != problem->mark)
        return;
    problem->seen = solution->number;
    if (!is_new(problem))
        return;
    event_solution(problem->tram, solution);
    Found found = {exported(problem, solution->term), NEW_ARRAY(const Pattern *, problem->slots.variables.count)};
    for (size_t i = 0; i < solution->assignment_count; i++)
        assign(problem, found, exported(problem, solution->assignments[i].variable), solution->assignments[i].value);
    keep(problem, found);
}

static void ignore_end(void *context, SearchEnd end, size_t bound)
{
    (void)context, (void)end, (void)bound;
}

static void began(void *context, size_t found)
{
    Problem *problem = context;
    if (found >= problem->given && !problem->tram->meter->running)
        meter_start(problem->tram);
}

static void moved(void *context, const SearchMove *move)
{
    event_move(((Problem *)context)->tram, move);
}

static void run_search(void *argument)
{
    Problem *problem = argument;
    bool moves = problem->tram->host.events & (TRAM_EVENT_STATE | TRAM_EVENT_TRANSITION);
    search_listen(problem->tram->machine,
                  (SearchListener){problem, reached, ignore_end, .moved = moves ? moved : NULL, .began = began});
    search_keep_in(problem->tram->machine, problem->bookmark);
    machine_reduce(problem->tram->machine, problem->subject);
}

static const void *refill(const Call *call)
{
    Problem *problem = (Problem *)call->extra;
    Tram *tram = call->tram;
    if (!engine_is_free(tram))
        return NULL;
    problem->ahead.items = NULL;
    problem->ahead.count = problem->ahead.capacity = problem->taken = problem->seen = problem->work = 0;
    problem->work_limit = SIZE_MAX;
    if (problem->given)
        meter_stop(tram);

    Heap *heap = &machine_store(tram->machine)->heap;
    Term *top = heap->top;
    machine_enter(tram->machine, problem->module, MODE_REDUCE);
    stack_set_limit_check(tram->runtime->stack, (LimitCheck){problem, check_lookahead});
    Fault fault = fault_catch(problem->run, problem);
    /* States that have filled the memory must not keep the engine from other work. */
    if (fault == FAULT_MEMORY && problem->bookmark)
        search_clear_bookmark(problem->bookmark);
    stack_set_limit_check(tram->runtime->stack, meter_limit_check(tram));
    search_listen(tram->machine, (SearchListener){0});

    /* A limit that only the lookahead passed is not this call's to report. */
    bool passed_limit = fault == FAULT_REWRITES || fault == FAULT_TIME || fault == FAULT_MEMORY || fault == FAULT_DEPTH;
    if (passed_limit && problem->ahead.count)
        machine_recover(tram->machine);
    else if (fault && fault != FAULT_ENOUGH)
        fault_raise(fault);
    search_keep_in(tram->machine, NULL);
    heap->top = top;
    problem->exhausted = !fault;
    if (problem->exhausted)
        problem->bookmark = NULL;
    return problem;
}

bool tram_next(TramSolutions *solutions)
{
    if (!solutions)
        return false;
    Problem *problem = solutions->handle.object;
    problem->has_current = false;
    problem->tram->runtime->status = TRAM_OK;
    if (problem->taken == problem->ahead.count && !problem->exhausted &&
        !call_engine(NULL, (Call){problem->tram, .extra = problem}, refill))
        return false;
    problem->has_current = problem->taken < problem->ahead.count;
    problem->taken += problem->has_current;
    problem->given += problem->has_current;
    return problem->has_current;
}

/* Terms that were made apart have a variable each for one name, but lowering knows a variable by its address. */
static const Pattern *with_shared_variables(const Slots *slots, const Pattern *term)
{
    stack_check();
    uint32_t slot = term->kind == PATTERN_VARIABLE ? slots_find(slots, term) : SLOT_NONE;
    if (!term->count)
        return slot == SLOT_NONE ? term : slots->variables.items[slot];
    Pattern *copy = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        copy->arguments[i] = with_shared_variables(slots, term->arguments[i]);
    return copy;
}

/* Maude's patterns may hold numerals and refined sorts, which become a part of the condition. That may be NULL. */
static bool lower_problem(Problem *problem, const Pattern **condition)
{
    if (!signature_internal(problem->module->signature, "*anywhere*"))
        return true;
    if (!engine_is_free(problem->tram))
        return false;
    machine_enter(problem->tram->machine, problem->module, MODE_REDUCE);
    Store *store = machine_store(problem->tram->machine);
    problem->subject = input_lowered(store, problem->subject);
    problem->pattern = with_shared_variables(&problem->slots, problem->pattern);
    *condition = *condition ? with_shared_variables(&problem->slots, *condition) : NULL;
    goal_lower(store, &problem->pattern, condition);
    return true;
}

static Problem *pose(const Call *call, void (*run)(void *problem))
{
    Problem *problem =
        NEW(Problem, {matched}, call->tram, call->module, run, .subject = call_pattern(call, 1), .slots.by_name = true);
    problem->pattern = problem->subject ? call_pattern(call, 0) : NULL;
    if (!problem->pattern)
        return NULL;
    slots_add(&problem->slots, problem->pattern);
    return problem;
}

static const void *pose_match(const Call *call)
{
    const Signature *signature = call->module->signature;
    Problem *problem = pose(call, run_match);
    if (!problem || !lower_problem(problem, &problem->condition))
        return NULL;
    problem->bound.by_name = true;
    problem->pattern = pattern_with_slots(signature, problem->pattern, &problem->bound);
    if (problem->condition)
        problem->condition = pattern_with_slots(signature, problem->condition, &problem->bound);
    return problem;
}

TramSolutions *tram_match(const TramModule *module, const TramTerm *pattern, const TramTerm *subject)
{
    const void *problem =
        call_engine(module, (Call){.terms = (const TramTerm *[]){pattern, subject}, .count = 2}, pose_match);
    return problem ? handle_new(module->handle.tram, module->handle.module, problem) : NULL;
}

typedef struct {
    TramReach reach;
    size_t depth;
} Bounds;

static const Symbol *search_predicate(const Call *call, TramReach reach)
{
    const char *arrow = reach == TRAM_FINAL_STATES ? "=>!" : reach == TRAM_LATER_STATES ? "=>+" : "=>*";
    const Symbol *maudes =
        signature_internal(call->module->signature, format_string("_ = ( _ , _ ) %s _ suchThat _", arrow));
    if (maudes)
        return maudes;
    Name name = call_operator_name(call, format_string("_=(_,_)%s_suchThat_{_}", arrow));
    Declarations found = module_find_declarations(call->module, name);
    EACH (declaration, found)
        if (declaration->attributes.primitive)
            return signature_symbol(call->module->signature, declaration);
    return call_fail(call, "%s has no transitions to search", call->module->title);
}

static const void *pose_search(const Call *call)
{
    const Signature *signature = call->module->signature;
    const Bounds *bounds = call->extra;
    const Symbol *predicate = search_predicate(call, bounds->reach);
    Problem *problem = predicate ? pose(call, run_search) : NULL;
    if (!problem)
        return NULL;
    const Symbol *truth = signature->symbols[SYMBOL_TRUE];
    const Pattern *condition = call_pattern(call, 2);
    if (!condition)
        return NULL;
    if (!sorts_related(signature, condition->sort, truth->kind))
        return call_fail(call, "a condition must be Bool, but this is %s",
                         signature->sorts.items[condition->sort].name);

    if (!lower_problem(problem, &condition))
        return NULL;
    problem->bookmark = search_bookmark();
    /* Maude's predicate takes no remark, and needs none: no equation can start another such search. */
    const Pattern *mark = pattern_of_literal(literal_of_string("", 0));
    const Pattern *arguments[] = {
        problem->subject,
        pattern_of_literal(term_of_small(SMALL_MAX)),
        pattern_of_literal(term_of_small(bounds->depth < SMALL_MAX ? (int64_t)bounds->depth : SMALL_MAX)),
        problem->pattern,
        condition,
        mark};
    problem->mark = predicate->arity == LENGTH(arguments) ? mark->literal : TERM_NONE;
    problem->subject = pattern_apply(signature, predicate, arguments);
    return problem;
}

TramSolutions *tram_search(const TramModule *module, const TramTerm *start, TramReach reach, size_t depth,
                           const TramTerm *pattern, const TramTerm *condition)
{
    Call call = {
        .terms = (const TramTerm *[]){pattern, start, condition}, .count = 3, .extra = &(Bounds){reach, depth}};
    const void *problem = call_engine(module, call, pose_search);
    return problem ? handle_new(module->handle.tram, module->handle.module, problem) : NULL;
}

static TramTerm *hold(const Problem *problem, const Pattern *pattern)
{
    return handle_new(problem->tram, problem->module, pattern);
}

static const Problem *problem_of(const TramSolutions *solutions)
{
    return solutions ? solutions->handle.object : NULL;
}

TramTerm *tram_solution_variable(const TramSolutions *solutions, size_t index)
{
    const Problem *problem = problem_of(solutions);
    return problem && index < problem->slots.variables.count ? hold(problem, problem->slots.variables.items[index])
                                                             : NULL;
}

TramTerm *tram_solution_value(const TramSolutions *solutions, size_t index)
{
    const Problem *problem = problem_of(solutions);
    bool has_value = problem && problem->has_current && index < problem->slots.variables.count;
    return has_value ? hold(problem, problem->ahead.items[problem->taken - 1].values[index]) : NULL;
}

TramTerm *tram_solution_state(const TramSolutions *solutions)
{
    const Problem *problem = problem_of(solutions);
    return problem && problem->has_current ? hold(problem, problem->ahead.items[problem->taken - 1].state) : NULL;
}
