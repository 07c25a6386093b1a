/* Lets a solution react until it is inert.
 *
 * A reactor that has atoms to see is drawn at random, and takes a short turn. The ranges and the tasks have theirs when
 * no reactor has, and now and then meanwhile. So a reaction that stays possible, or that keeps becoming so, is not
 * passed over for ever. */
#include "tram/coordinate/chemical/grid.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/placement.h"
#include "tram/coordinate/chemical/tasks.h"

enum { TURN_MOST = 64 /* atoms */, TURNS_IN_A_ROUND = 1024 };

/* NULL if none has anything to do. */
static Reactor *draw_reactor(Vessel *vessel)
{
    size_t start = vessel_random(vessel, (uint32_t)vessel->active.count);
    for (size_t seen = 0; seen < vessel->active.count;) {
        Reactor **place = &vessel->active.items[(start + seen++) % vessel->active.count], *reactor = *place;
        if (reactor_has_work(vessel, reactor))
            return reactor;
        if (!reactor->instances) {
            reactor->is_listed = false;
            *place = vessel->active.items[--vessel->active.count];
            seen = 0;
        }
    }
    return NULL;
}

static void take_turn(Vessel *vessel, Reactor *reactor)
{
    size_t left = 1 + vessel_random(vessel, TURN_MOST);
    if (trials_are_worthwhile(vessel, reactor))
        trials_take_turn(vessel, reactor);
    else
        while (left-- && reactor_has_work(vessel, reactor) && !trials_are_worthwhile(vessel, reactor))
            reactor_advance(vessel, reactor);
    vessel_compact(vessel);
}

/* Returns whether every reactor has seen every atom. */
static bool run_round(Vessel *vessel)
{
    for (size_t turns = 0; turns < TURNS_IN_A_ROUND && !vessel->chemistry->trouble; turns++) {
        Reactor *reactor = draw_reactor(vessel);
        if (!reactor)
            return true;
        take_turn(vessel, reactor);
    }
    return false;
}

static bool reads_load(const Vessel *vessel)
{
    EACH (reactor, vessel->active)
        if (reactor->instances && reactor->reads_load)
            return true;
    return false;
}

/* For when only the grid can change anything. Returns false if it cannot either: every load was 0 before the rules that
 * read them were last tried, and nothing has reacted since. `*quiet_at` is the count of reactions at that time. */
static bool await_grid(Vessel *vessel, uint64_t *quiet_at)
{
    Grid *grid = vessel->chemistry->grid;
    bool retries = reads_load(vessel);
    if (!vessel->errands.count && (!retries || *quiet_at == vessel->reactions))
        return false;
    grid_wait(grid, retries);
    *quiet_at = retries && !vessel->errands.count && grid_is_at_rest(grid) ? vessel->reactions : UINT64_MAX;
    EACH (reactor, vessel->active)
        if (reactor->reads_load)
            reactor_reset(reactor);
    collect_errands(vessel);
    return true;
}

static void run_vessel(Vessel *vessel)
{
    for (uint64_t quiet_at = UINT64_MAX; !vessel->chemistry->trouble;) {
        bool is_calm = run_round(vessel), has_ranges = *vessel->ranges != TERM_FALSE;
        if (vessel->chemistry->trouble)
            return;
        if (has_ranges) {
            vessel_pour_ranges(vessel);
            check_limits(0);
            machine_poll(vessel->machine);
        }
        /* A larger batch has more to share, so tasks wait for the ranges, though not for ever. */
        if (has_ranges && is_calm && vessel_random(vessel, TURN_MOST))
            continue;
        if (*vessel->tasks != TERM_FALSE || (!is_calm && vessel->errands.count))
            vessel_perform_tasks(vessel);
        else if (is_calm && !has_ranges && !await_grid(vessel, &quiet_at))
            return;
    }
}

static Term settle(Store *store, const Symbol *symbol, const Term *operands)
{
    Chemistry *chemistry = chemistry_at(symbol);
    Machine *machine = machine_of(store);
    if (chemistry->trouble)
        return TERM_FALSE;
    stack_check();
    machine->refunds++;
    Term *top = store->heap.top;
    size_t skips = chemistry->skips;
    chemistry->skips = 0;
    Vessel vessel;
    vessel_open(&vessel, chemistry, machine, operands[0]);
    run_vessel(&vessel);
    Term solution = chemistry->trouble ? TERM_FALSE : vessel_close(&vessel);
    chemistry->skips = skips;
    store->heap.top = top;
    return solution;
}

const Primitive settle_primitive = {"settle", .call_host = settle};
