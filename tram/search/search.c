#include "tram/search/search.h"

#include "tram/machine/service.h"
#include "tram/search/checkpoint/checkpoint.h"
#include "tram/search/spread/spread.h"
#include "tram/search/spread/trail.h"
#include "tram/search/successors.h"

typedef struct {
    Machine *machine;
    const Query *query;
    const SearchListener *listener;
    Tester tester;
    Space *space;
    Successors successors;
    Standpoint *now, *foothold;
    Progress *progress;
    Mustering mustering;
    uint32_t ordinal;   /* of the next successor */
    bool has_successor; /* the current state */
} Search;

/* Returns whether the search is over. `term` is the state's, if that is at hand, and else TERM_NONE. */
static bool test_goal(Search *search, size_t state, Term term, const Term *premise)
{
    if (!term || search->space->holds_suspensions)
        term = space_term(search->space, state);
    return tester_report(&search->tester, state, term, premise);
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
    if (search->listener->moved && tester_should_report(&search->tester)) {
        SearchMove move = {
            search->tester.number, now->current, {lookup.state, *term, transition}, lookup.state >= now->known};
        search->listener->moved(search->listener->context, &move);
    }
    if (lookup.state == space->states.count)
        space_add(space, *term, lookup, (Origin){now->current, transition, search->ordinal});
    return lookup.state;
}

/* Whether a cycle may yet make the first state a solution of `=>+`. In CafeOBJ it never is one. */
static bool awaits_return(const Search *search)
{
    return search->tester.condition && search->query->reach == REACH_LATER && !search->now->has_returned;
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
    search->ordinal++;
    bool returns = !state && awaits_return(search);
    now->has_returned |= returns;
    bool tests = search->query->reach != REACH_FINAL;
    bool stops = tests && state < now->known && (search->query->premise || returns) &&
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

/* Whether the first successor of each state at the depth limit is counted too, as Maude does for `=>!`. */
static bool counts_beyond_limit(const Search *search)
{
    return search->tester.condition && search->query->reach == REACH_FINAL && search->query->depth_limit < SMALL_MAX;
}

static bool take_first(void *context, const Successor *successor)
{
    take_successor(context, successor);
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
    search->ordinal = 0;
    if (search->now->depth < search->query->depth_limit) {
        if (expand(search, take_successor))
            return true;
    } else {
        /* A state at the depth limit is not expanded, but it may be final. */
        search->has_successor = expand(search, counts_beyond_limit(search) ? take_first : take_any);
        search->now->is_bounded |= search->has_successor;
    }
    return search->query->reach == REACH_FINAL && !search->has_successor &&
           test_goal(search, search->now->current, TERM_NONE, NULL);
}

/* Only an outermost search spreads. Those that need every state at hand, or that tell of every move, do not. */
static bool may_spread(const Search *search)
{
    const Query *query = search->query;
    return search->progress->may_spread && !query->premise && !query->state_equality && !search->listener->moved &&
           !awaits_return(search) && !counts_beyond_limit(search) && space_is_packed(search->space);
}

/* A search that saves checkpoints is handed over even if no other rank comes. */
static bool should_spread(Search *search)
{
    enum { STATES_WORTH_A_WARNING = 100000 };
    size_t states = search->now->known, width = states - search->now->current;
    CheckpointFolder *folder = search->progress->checkpoints;
    if (may_spread(search) && (muster_is_due(&search->mustering, states, width) ||
                               (folder && muster_may_go_alone(&search->mustering, states, width))))
        return true;
    if (folder && states >= STATES_WORTH_A_WARNING) {
        checkpoint_tell_unsaved(folder, "this search");
        search->progress->checkpoints = NULL;
    }
    return false;
}

static SearchEnd walk(Search *search, Term start)
{
    Standpoint *now = search->now;
    if (now->known)
        search->machine->reports = now->reports;
    else if (visit_start(search, start))
        return SEARCH_FOUND_ENOUGH;
    for (; now->current < now->known; now->current++) {
        bool begins_level = now->current == now->level_end;
        if (begins_level) {
            now->depth++;
            now->level_end = now->known;
        }
        now->reports = search->machine->reports;
        *search->foothold = *now;
        if (now->depth > search->query->depth_limit ||
            (now->depth == search->query->depth_limit && search->query->reach != REACH_FINAL))
            return SEARCH_REACHED_DEPTH;
        if (begins_level && should_spread(search))
            return spread_search(&search->tester, search->progress, &search->mustering);
        if (visit_current(search))
            return SEARCH_FOUND_ENOUGH;
    }
    return now->is_bounded ? SEARCH_REACHED_DEPTH : SEARCH_EXHAUSTED;
}

size_t search_run(Machine *machine, const Query *query, Term start, Progress *progress, const SearchListener *listener)
{
    progress->now = progress->foothold;
    Search search = {.machine = machine,
                     .query = query,
                     .listener = listener,
                     .tester = tester_of(machine, query, listener),
                     .progress = progress,
                     .mustering = {machine, .driver = DRIVER_SEARCH},
                     .space = progress->space,
                     .now = &progress->now,
                     .foothold = &progress->foothold,
                     .successors = {.machine = machine,
                                    .assumes_conditions = query->premise,
                                    .parts = &progress->space->packer.parts}};
    search.tester.found = &progress->now.found;
    search.tester.space = progress->space;
    SearchEnd end = walk(&search, start);
    muster_close(&search.mustering);
    if (tester_should_report(&search.tester))
        listener->ended(listener->context, end, end == SEARCH_REACHED_DEPTH ? query->depth_limit : query->wanted);
    return progress->now.found;
}

SearchTotals progress_totals(const Progress *progress)
{
    const Standpoint *now = &progress->now;
    return (SearchTotals){now->known, now->transitions, now->depth + (now->known > now->level_end), now->depth};
}

Path progress_path(const Progress *progress, Machine *machine, size_t state)
{
    return progress->trail ? trail_path(progress->trail, machine, state) : space_path(progress->space, state);
}
