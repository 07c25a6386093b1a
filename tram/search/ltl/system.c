#include "tram/search/ltl/system.h"

#include "tram/machine/state.h"

enum { TRUTH_KNOWN = 1, TRUTH_HOLDS = 2, TRUTH_BITS = 2, TRUTHS_IN_A_BYTE = 4 };

static size_t truth_bytes(const System *system)
{
    return (system->formulas->proposition_count + TRUTHS_IN_A_BYTE - 1) / TRUTHS_IN_A_BYTE;
}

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
        for (size_t i = 0; i < truth_bytes(system); i++)
            PUSH_PLAIN(system->truths, 0);
    }
    return (uint32_t)lookup.state;
}

void system_start(System *system, Term start)
{
    Store *store = &system->machine->store;
    system->number = system->machine->reports;
    system->space = NEW(Space, .store = store, .signature = store->signature);
    system->successors.machine = system->machine;
    system->successors.parts = &system->space->packer.parts;
    enter_state(system, start, 0, NULL);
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

/* Propositions. */

static bool evaluate(System *system, uint32_t state, uint32_t proposition)
{
    Machine *machine = system->machine;
    const Routine *routine = machine_routine(machine, system->satisfies);
    Term arguments[] = {space_term(system->space, state), system->formulas->propositions[proposition]};
    if (plan_keeps_suspensions(machine->plan))
        arguments[1] = term_snapshot(&machine->store, arguments[1]);
    return machine_call(machine, routine, arguments) == TERM_TRUE;
}

bool system_satisfies(System *system, uint32_t state, uint32_t proposition)
{
    uint8_t *byte = &system->truths.items[state * truth_bytes(system) + proposition / TRUTHS_IN_A_BYTE];
    unsigned shift = proposition % TRUTHS_IN_A_BYTE * TRUTH_BITS;
    if (!(*byte >> shift & TRUTH_KNOWN))
        *byte |= (uint8_t)((evaluate(system, state, proposition) ? TRUTH_KNOWN | TRUTH_HOLDS : TRUTH_KNOWN) << shift);
    return *byte >> shift & TRUTH_HOLDS;
}
