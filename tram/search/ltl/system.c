#include "tram/search/ltl/system.h"

#include "tram/machine/state.h"

static uint32_t enter_state(System *system, Term term, uint32_t origin, const Axiom *transition)
{
    Lookup lookup = space_look_up(system->space, term);
    bool discovers = lookup.state == system->extents.count;
    if (system->listener->moved && machine_report_is_new(system->machine)) {
        SearchMove move = {system->number, origin, {lookup.state, term, transition}, discovers};
        system->listener->moved(system->listener->context, &move);
    }
    system->totals->transitions += transition != NULL;
    if (discovers) {
        system->totals->states++;
        space_add(system->space, term, lookup, (Origin){origin, .transition = transition});
        PUSH_PLAIN(system->extents, (Extent){.first = NUMBER_NONE});
    }
    return (uint32_t)lookup.state;
}

uint32_t system_enter(System *system, Term term)
{
    return enter_state(system, term, 0, NULL);
}

static Term term_of_state(void *space, uint32_t state)
{
    return space_term(space, state);
}

void system_start(System *system, const Symbol *satisfies, Term start)
{
    Store *store = &system->machine->store;
    system->number = system->machine->reports;
    system->space = NEW(Space, .store = store, .signature = store->signature);
    system->successors.machine = system->machine;
    system->successors.parts = &system->space->packer.parts;
    system->labelling = (Labelling){system->machine, satisfies, system->space, .term_of = term_of_state};
    system_enter(system, start);
}

/* Successors. */

typedef struct {
    System *system;
    uint32_t state;
    uint32_t wanted;         /* a successor, */
    const Axiom *transition; /* and what was found to lead to it */
} Visit;

static void visit_successors(Visit *visit, TakeSuccessor *take)
{
    System *system = visit->system;
    system->successors.copies_suspensions = system->space->holds_suspensions;
    successors_of(&system->successors, space_term(system->space, visit->state), take, visit);
}

static bool add_successor(void *context, const Successor *successor)
{
    const Visit *visit = context;
    System *system = visit->system;
    Term term = machine_value(system->machine, *successor->term);
    uint32_t target = enter_state(system, term, visit->state, successor->transition);
    PUSH_PLAIN(system->targets, target);
    return false;
}

Extent system_successors(System *system, uint32_t state)
{
    if (system->extents.items[state].first == NUMBER_NONE) {
        size_t first = system->targets.count;
        visit_successors(&(Visit){.system = system, .state = state}, add_successor);
        if (system->targets.count == first)
            PUSH_PLAIN(system->targets, state);
        system->extents.items[state] = (Extent){(uint32_t)first, (uint32_t)(system->targets.count - first)};
    }
    return system->extents.items[state];
}

static bool find_transition(void *context, const Successor *successor)
{
    Visit *visit = context;
    System *system = visit->system;
    if (space_look_up(system->space, machine_value(system->machine, *successor->term)).state == visit->wanted)
        visit->transition = successor->transition;
    return visit->transition;
}

/* Only the few steps of a counterexample need this, so it is found again and not stored. */
const Axiom *system_transition(System *system, uint32_t state, uint32_t successor)
{
    Visit visit = {.system = system, .state = state, .wanted = successor};
    visit_successors(&visit, find_transition);
    return visit.transition;
}

size_t system_depth(const System *system)
{
    uint32_t *depths = numbers_unset(system->extents.count);
    Numbers queue = {0};
    PUSH_PLAIN(queue, 0);
    depths[0] = 0;
    EACH (state, queue) {
        Extent successors = system->extents.items[state];
        for (uint32_t i = 0; i < successors.count; i++) {
            uint32_t target = system->targets.items[successors.first + i];
            if (depths[target] == NUMBER_NONE) {
                depths[target] = depths[state] + 1;
                PUSH_PLAIN(queue, target);
            }
        }
    }
    return depths[LAST(queue)];
}
