#include "tram/search/search.h"

#include "tram/machine/service.h"
#include "tram/search/successors.h"

typedef struct {
    Machine *machine;
    const Query *query;
    const SearchListener *listener;
    size_t number;
    const CompiledPattern *target;
    const Term *variables; /* each as a literal, by slot */
    Space *space;
    Successors successors;
    size_t current, found;
    bool has_successor; /* the current state */
} Search;

/* A reduction that is begun again must not repeat what it has already shown. */
static bool should_report(const Search *search)
{
    return machine_report_is_new(search->machine) && search->listener->found;
}

/* Solutions. */

/* What follows a match of the target. */
typedef struct {
    Continuation next;
    Search *search;
    size_t state;
    const Term *premise; /* of the transition that led here */
} Goal;

static void report(const Goal *goal, const Term *slots)
{
    Search *search = goal->search;
    const Query *query = search->query;
    Solution solution = {.search = search->number, .state = goal->state, .assignment_count = query->target_slot_count};
    if (query->remark)
        solution.remark = machine_evaluate(search->machine, query->remark, slots);
    if (!should_report(search))
        return;
    Assignment *assignments = NEW_ARRAY(Assignment, solution.assignment_count + 1);
    for (size_t i = 0; i < solution.assignment_count; i++)
        assignments[i] = (Assignment){search->variables[i], slots[i]};
    solution.assignments = assignments;
    solution.term = space_term(search->space, goal->state);
    solution.target = machine_instantiate(search->machine, query->target, search->variables);
    search->listener->found(search->listener->context, &solution);
}

static bool resume_goal(Matcher *matcher, const Continuation *self)
{
    const Goal *goal = (const Goal *)self;
    Search *search = goal->search;
    const Query *query = search->query;
    Term *slots = matcher->bindings;
    /* A variable that the target lacks stands for itself. */
    for (size_t i = query->target_slot_count; i < query->slots.variables.count; i++)
        slots[i] = search->variables[i];
    if (query->premise && query->premise->slot != SLOT_NONE)
        slots[query->premise->slot] = *goal->premise;
    if (query->such_that && machine_evaluate(search->machine, query->such_that, slots) != TERM_TRUE)
        return false;
    report(goal, slots);
    /* A search that asks for the conditions wants to see every match. Any other takes one for each state. */
    return ++search->found == query->wanted || !query->premise;
}

/* Returns whether the search is over. */
static bool test_goal(Search *search, size_t state, const Term *premise)
{
    Matcher matcher = machine_matcher(search->machine, search->query->slots.variables.count);
    matcher.exhaustive = true;
    Goal goal = {{resume_goal}, search, state, premise};
    match(&matcher, search->target, space_term(search->space, state), &goal.next);
    search->machine->store.heap.top = matcher.bindings;
    return search->found >= search->query->wanted;
}

/* States. */

/* The first state that the query takes to be the same as the term, or else the count of states. */
static size_t find_equivalent(Search *search, const Term *term)
{
    Heap *heap = &search->machine->store.heap;
    size_t state = 0;
    for (; state < search->space->states.count; state++) {
        Term *slots = heap_root(heap, space_term(search->space, state));
        heap_root(heap, term_snapshot(&search->machine->store, *term));
        Term same = machine_evaluate(search->machine, search->query->state_equality, slots);
        heap->top = slots;
        if (same == TERM_TRUE)
            break;
    }
    return state;
}

/* Reduces the term, and returns its number as a state. */
static size_t enter_state(Search *search, Term unreduced, const Axiom *transition)
{
    Heap *heap = &search->machine->store.heap;
    Space *space = search->space;
    Term *term = heap_root(heap, machine_value(search->machine, unreduced));
    Lookup lookup = space_look_up(space, *term);
    if (lookup.state == space->states.count && search->query->state_equality)
        lookup.state = find_equivalent(search, term);
    bool discovers = lookup.state == space->states.count;
    if (search->listener->moved && should_report(search)) {
        SearchMove move = {search->number, search->current, {lookup.state, *term, transition}, discovers};
        search->listener->moved(search->listener->context, &move);
    }
    if (discovers)
        space_add(space, *term, lookup, search->current, transition);
    heap->top = term;
    return lookup.state;
}

static bool take_successor(void *context, const Successor *successor)
{
    Search *search = context;
    search->has_successor = true;
    size_t known = search->space->states.count;
    size_t state = enter_state(search, *successor->term, successor->transition);
    if (search->query->reach == REACH_FINAL)
        return false;
    /* As in CafeOBJ, the first state is no solution of `=>+`, even if a cycle comes back to it. */
    return (state == known || search->query->premise) && test_goal(search, state, successor->premise);
}

static bool take_any(void *context, const Successor *successor)
{
    (void)context, (void)successor;
    return true;
}

/* The walk. */

static bool expand(Search *search, TakeSuccessor *take)
{
    search->successors.copies_suspensions = search->space->holds_suspensions;
    return successors_of(&search->successors, space_term(search->space, search->current), take, search);
}

/* The states that are left lie at the depth limit. They are not expanded, but some may be final. */
static SearchEnd test_last_level(Search *search)
{
    SearchEnd end = SEARCH_EXHAUSTED;
    for (; search->current < search->space->states.count; search->current++) {
        if (expand(search, take_any))
            end = SEARCH_REACHED_DEPTH;
        else if (test_goal(search, search->current, NULL))
            return SEARCH_FOUND_ENOUGH;
    }
    return end;
}

static SearchEnd walk(Search *search, Term start)
{
    const Query *query = search->query;
    enter_state(search, start, NULL);
    if (query->reach == REACH_ANY && test_goal(search, 0, NULL))
        return SEARCH_FOUND_ENOUGH;
    for (; search->current < search->space->states.count; search->current++) {
        if (search->space->states.items[search->current].depth >= query->depth_limit)
            return query->reach == REACH_FINAL ? test_last_level(search) : SEARCH_REACHED_DEPTH;
        search->has_successor = false;
        if (expand(search, take_successor))
            return SEARCH_FOUND_ENOUGH;
        if (query->reach == REACH_FINAL && !search->has_successor && test_goal(search, search->current, NULL))
            return SEARCH_FOUND_ENOUGH;
    }
    return SEARCH_EXHAUSTED;
}

size_t search_run(Machine *machine, const Query *query, Term start, Space *space, const SearchListener *listener)
{
    Term *variables = NEW_ARRAY(Term, query->slots.variables.count + 1);
    EACH (variable, query->slots.variables)
        variables[variable_index] = store_leaf(variable);
    Search search = {.machine = machine,
                     .query = query,
                     .listener = listener,
                     .number = machine->reports,
                     .target = compile_pattern(&machine->store, query->target),
                     .variables = variables,
                     .space = space,
                     .successors = {.machine = machine, .assumes_conditions = query->premise}};
    SearchEnd end = walk(&search, start);
    if (should_report(&search))
        listener->ended(listener->context, end, end == SEARCH_REACHED_DEPTH ? query->depth_limit : query->wanted);
    return search.found;
}
