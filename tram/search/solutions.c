#include "tram/search/solutions.h"

Tester tester_of(Machine *machine, const Query *query, const SearchListener *listener)
{
    Term *variables = NEW_ARRAY(Term, query->slots.variables.count + 1);
    EACH (variable, query->slots.variables)
        variables[variable_index] = store_leaf(variable);
    bool every = machine->program->module->language->rewriting.finds_every_solution;
    return (Tester){machine,
                    query,
                    listener,
                    machine->reports,
                    compile_pattern(&machine->store, query->target),
                    .condition =
                        every ? compile_condition(machine->plan, query->such_that, query->slots.variables.count) : NULL,
                    .variables = variables};
}

bool tester_should_report(const Tester *tester)
{
    return machine_report_is_new(tester->machine) && tester->listener->found;
}

/* What follows a match of the target. */
typedef struct {
    Continuation next;
    Tester *tester;
    size_t state;
    const Term *subject, *premise;
    bool is_silent;
} Goal;

static void report(const Goal *goal, const Term *slots)
{
    Tester *tester = goal->tester;
    const Query *query = tester->query;
    Solution solution = {.search = tester->number,
                         .state = goal->state,
                         .number = *tester->found,
                         .assignment_count =
                             tester->condition ? query->slots.variables.count : query->target_slot_count};
    if (query->remark)
        solution.remark = machine_evaluate(tester->machine, query->remark, slots);
    if (!tester_should_report(tester))
        return;
    Assignment *assignments = NEW_ARRAY(Assignment, solution.assignment_count + 1);
    for (size_t i = 0; i < solution.assignment_count; i++)
        assignments[i] = (Assignment){tester->variables[i], slots[i]};
    solution.assignments = assignments;
    solution.term = tester->space ? space_term(tester->space, goal->state) : *goal->subject;
    solution.target = machine_instantiate(tester->machine, query->target, tester->variables);
    tester->listener->found(tester->listener->context, &solution);
}

static bool is_such_that(const Goal *goal, Term *slots)
{
    Tester *tester = goal->tester;
    const Query *query = tester->query;
    /* A variable that the target lacks stands for itself. */
    for (size_t i = query->target_slot_count; i < query->slots.variables.count; i++)
        slots[i] = tester->variables[i];
    if (query->premise && query->premise->slot != SLOT_NONE)
        slots[query->premise->slot] = *goal->premise;
    return !query->such_that || machine_evaluate(tester->machine, query->such_that, slots) == TERM_TRUE;
}

static bool resume_goal(Matcher *matcher, const Continuation *self)
{
    const Goal *goal = (const Goal *)self;
    Tester *tester = goal->tester;
    const Query *query = tester->query;
    Term *slots = matcher->bindings;
    if (!tester->condition && !is_such_that(goal, slots))
        return false;
    if (goal->is_silent)
        return true;
    report(goal, slots);
    /* A search that asks for the conditions wants to see every match. Any other takes one for each state. */
    return ++*tester->found == query->wanted || !(query->premise || tester->condition);
}

/* Few states are solutions, and compiled code is the faster at ruling out the others. */
static bool may_match(Tester *tester, const Term *term)
{
    enum { TESTS_WORTH_A_FILTER = 100 };
    Machine *machine = tester->machine;
    const Query *query = tester->query;
    if (++tester->tests == (machine->forced_tier == FORCED_NONE ? TESTS_WORTH_A_FILTER : 1))
        tester->filter = plan_compile_filter(machine->plan, tester->target, query->premise ? NULL : query->such_that,
                                             query->target_slot_count);
    uint64_t rewrites = machine_rewrites(machine);
    if (tester->filter && machine_call(machine, tester->filter, term) != TERM_TRUE)
        return false;
    /* The condition is about to be reduced again. */
    machine->refunds += machine_rewrites(machine) - rewrites;
    return true;
}

static bool test(Goal *goal, Term term)
{
    Tester *tester = goal->tester;
    Heap *heap = &tester->machine->store.heap;
    Term *subject = heap_root(heap, term);
    goal->subject = subject;
    bool stopped = false;
    if (may_match(tester, subject)) {
        Matcher matcher = machine_matcher(tester->machine, tester->query->slots.variables.count);
        matcher.exhaustive = true;
        Guard guard = guard_of(tester->condition, &goal->next);
        stopped = match(&matcher, tester->target, *subject, tester->condition ? &guard.next : &goal->next);
    }
    heap->top = subject;
    return stopped;
}

bool tester_accepts(Tester *tester, Term term)
{
    return test(&(Goal){{resume_goal}, tester, .is_silent = true}, term);
}

bool tester_report(Tester *tester, size_t state, Term term, const Term *premise)
{
    test(&(Goal){{resume_goal}, tester, state, .premise = premise}, term);
    return *tester->found >= tester->query->wanted;
}
