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
    Slots slots;
    Term mark; /* tells this search's solutions from those of one inside a condition */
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

static bool matched(Matcher *matcher, const Continuation *self)
{
    Problem *problem = (Problem *)self;
    if (!is_new(problem))
        return false;
    Found found = {problem->subject, NEW_ARRAY(const Pattern *, problem->slots.variables.count)};
    for (size_t i = 0; i < problem->slots.variables.count; i++)
        found.values[i] = exported(problem, matcher->bindings[i]);
    keep(problem, found);
    return false;
}

static void run_match(void *argument)
{
    Problem *problem = argument;
    Store *store = machine_store(problem->tram->machine);
    const CompiledPattern *compiled = compile_pattern(store, problem->pattern);
    Matcher matcher = machine_matcher(problem->tram->machine, problem->slots.variables.count);
    matcher.exhaustive = true;
    match(&matcher, compiled, value_import(store, problem->subject), &problem->next);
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
    for (size_t i = 0; i < solution->assignment_count; i++) {
        uint32_t slot = slots_find(&problem->slots, exported(problem, solution->assignments[i].variable));
        found.values[slot] = exported(problem, solution->assignments[i].value);
    }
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

static Problem *pose(const Call *call, void (*run)(void *problem))
{
    Problem *problem =
        NEW(Problem, {matched}, call->tram, call->module, run, .subject = call_pattern(call, 1), .slots.by_name = true);
    const Pattern *pattern = problem->subject ? call_pattern(call, 0) : NULL;
    if (!pattern)
        return NULL;
    problem->pattern = pattern_with_slots(call->module->signature, pattern, &problem->slots);
    return problem;
}

static const void *pose_match(const Call *call)
{
    return pose(call, run_match);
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

    problem->bookmark = search_bookmark();
    problem->mark = literal_of_string("", 0);
    const Pattern *arguments[] = {
        problem->subject,
        pattern_of_literal(term_of_small(SMALL_MAX)),
        pattern_of_literal(term_of_small(bounds->depth < SMALL_MAX ? (int64_t)bounds->depth : SMALL_MAX)),
        call_pattern(call, 0),
        condition,
        pattern_of_literal(problem->mark)};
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
