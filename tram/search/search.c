#include "tram/search/search.h"

#include "tram/machine/service.h"
#include "tram/search/successors.h"

typedef struct {
    Machine *machine;
    const Query *query;
    const SearchListener *listener;
    size_t number;
    const CompiledPattern *target;
    const Routine *filter; /* NULL until the search is worth it, or if the plan can have none */
    size_t tests;
    const Term *variables; /* each as a literal, by slot */
    Space *space;
    Successors successors;
    Standpoint *now, *checkpoint;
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
    Solution solution = {.search = search->number,
                         .state = goal->state,
                         .number = search->now->found,
                         .assignment_count = query->target_slot_count};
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
    return ++search->now->found == query->wanted || !query->premise;
}

/* Few states match the target, and compiled code is the faster at ruling out the others. */
static bool may_match(Search *search, const Term *term)
{
    enum { TESTS_WORTH_A_FILTER = 100 };
    if (++search->tests == (search->machine->forced_tier == FORCED_NONE ? TESTS_WORTH_A_FILTER : 1))
        search->filter = plan_compile_filter(search->machine->plan, search->target, search->query->target_slot_count);
    return !search->filter || machine_call(search->machine, search->filter, term) == TERM_TRUE;
}

/* Returns whether the search is over. `term` is the state's, if that is at hand, and else TERM_NONE. */
static bool test_goal(Search *search, size_t state, Term term, const Term *premise)
{
    if (!term || search->space->holds_suspensions)
        term = space_term(search->space, state);
    Heap *heap = &search->machine->store.heap;
    Term *subject = heap_root(heap, term);
    if (may_match(search, subject)) {
        Matcher matcher = machine_matcher(search->machine, search->query->slots.variables.count);
        matcher.exhaustive = true;
        Goal goal = {{resume_goal}, search, state, premise};
        match(&matcher, search->target, *subject, &goal.next);
    }
    heap->top = subject;
    return search->now->found >= search->query->wanted;
}

/* States. */

/* The first state that the query takes to be the same as the term, or else the count of those known. */
static size_t find_equivalent(Search *search, const Term *term)
{
    Heap *heap = &search->machine->store.heap;
    size_t state = 0;
    for (; state < search->now->known; state++) {
        Term *slots = heap_root(heap, space_term(search->space, state));
        heap_root(heap, term_snapshot(&search->machine->store, *term));
        Term same = machine_evaluate(search->machine, search->query->state_equality, slots);
        heap->top = slots;
        if (same == TERM_TRUE)
            break;
    }
    return state;
}

/* The number of the reduced term in a root slot, as a state. */
static size_t enter_state(Search *search, const Term *term, const Axiom *transition)
{
    Space *space = search->space;
    Standpoint *now = search->now;
    Lookup lookup = space_look_up(space, *term);
    if (lookup.state >= now->known && search->query->state_equality) {
        size_t equivalent = find_equivalent(search, term);
        lookup.state = equivalent < now->known ? equivalent : lookup.state;
    }
    if (search->listener->moved && should_report(search)) {
        SearchMove move = {search->number, now->current, {lookup.state, *term, transition}, lookup.state >= now->known};
        search->listener->moved(search->listener->context, &move);
    }
    if (lookup.state == space->states.count)
        space_add(space, *term, lookup, now->current, transition);
    return lookup.state;
}

static bool take_successor(void *context, const Successor *successor)
{
    Search *search = context;
    Standpoint *now = search->now;
    Heap *heap = &search->machine->store.heap;
    search->has_successor = true;
    now->transitions++;
    Term *term = heap_root(heap, machine_value(search->machine, *successor->term));
    size_t state = enter_state(search, term, successor->transition);
    /* As in CafeOBJ, the first state is no solution of `=>+`, even if a cycle comes back to it. */
    bool tests = search->query->reach != REACH_FINAL;
    bool stops = tests && state < now->known && search->query->premise &&
                 test_goal(search, state, TERM_NONE, successor->premise);
    while (!stops && now->known <= state) {
        size_t met = now->known++;
        stops = tests && test_goal(search, met, met == state ? *term : TERM_NONE, successor->premise);
    }
    heap->top = term;
    return stops;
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
    return successors_of(&search->successors, space_term(search->space, search->now->current), take, search);
}

/* Each of these returns whether the search is over. */

static bool visit_start(Search *search, Term start)
{
    Heap *heap = &search->machine->store.heap;
    Term *term = heap_root(heap, machine_value(search->machine, start));
    enter_state(search, term, NULL);
    heap->top = term;
    search->now->known = search->now->level_end = 1;
    return search->query->reach == REACH_ANY && test_goal(search, 0, TERM_NONE, NULL);
}

static bool visit_current(Search *search)
{
    search->has_successor = false;
    if (search->now->depth < search->query->depth_limit) {
        if (expand(search, take_successor))
            return true;
    } else {
        /* A state at the depth limit is not expanded, but it may be final. */
        search->has_successor = expand(search, take_any);
        search->now->is_bounded |= search->has_successor;
    }
    return search->query->reach == REACH_FINAL && !search->has_successor &&
           test_goal(search, search->now->current, TERM_NONE, NULL);
}

static SearchEnd walk(Search *search, Term start)
{
    Standpoint *now = search->now;
    if (now->known)
        search->machine->reports = now->reports;
    else if (visit_start(search, start))
        return SEARCH_FOUND_ENOUGH;
    for (; now->current < now->known; now->current++) {
        if (now->current == now->level_end) {
            now->depth++;
            now->level_end = now->known;
        }
        now->reports = search->machine->reports;
        *search->checkpoint = *now;
        if (now->depth >= search->query->depth_limit && search->query->reach != REACH_FINAL)
            return SEARCH_REACHED_DEPTH;
        if (visit_current(search))
            return SEARCH_FOUND_ENOUGH;
    }
    return now->is_bounded ? SEARCH_REACHED_DEPTH : SEARCH_EXHAUSTED;
}

size_t search_run(Machine *machine, const Query *query, Term start, Progress *progress, const SearchListener *listener)
{
    progress->now = progress->checkpoint;
    Term *variables = NEW_ARRAY(Term, query->slots.variables.count + 1);
    EACH (variable, query->slots.variables)
        variables[variable_index] = store_leaf(variable);
    Search search = {.machine = machine,
                     .query = query,
                     .listener = listener,
                     .number = machine->reports,
                     .target = compile_pattern(&machine->store, query->target),
                     .variables = variables,
                     .space = progress->space,
                     .now = &progress->now,
                     .checkpoint = &progress->checkpoint,
                     .successors = {.machine = machine,
                                    .assumes_conditions = query->premise,
                                    .parts = &progress->space->packer.parts}};
    SearchEnd end = walk(&search, start);
    if (should_report(&search))
        listener->ended(listener->context, end, end == SEARCH_REACHED_DEPTH ? query->depth_limit : query->wanted);
    return progress->now.found;
}

SearchTotals progress_totals(const Progress *progress)
{
    const Standpoint *now = &progress->now;
    return (SearchTotals){now->known, now->transitions, now->depth + (now->known > now->level_end), now->depth};
}
