/* Spreads the costly conditions of a flat solution over the ranks.
 *
 * A condition is pure, so it may be tested early and anywhere. The reactor finds combinations as if every test failed,
 * and keeps them as candidates. A batch of those is tested as tasks, and each that holds reacts if its atoms are still
 * there. So the reactions happen in some order on one rank, and this is sound for any rule.
 *
 * A test is wasted if another reaction takes one of its atoms first. So an atom is in one candidate of a batch, until
 * it has proved to last. The new atoms are taken in windows, which double in size:
 *
 *   - An old atom, one from an earlier window, may be kept by any number of candidates. So all of a window is tried at
 *     once against the 2 of a sieve, or against the best so far of `replace x, y by x if slow x >= slow y`. That stops
 *     while old atoms only lose.
 *   - Any other has one candidate more for each test beyond the third that has failed in a row. So a prime soon
 *     meets all the others at once, while numbers that each beat the last play a tournament. */
#include "tram/coordinate/chemical/tasks.h"
#include "tram/coordinate/chemical/vessel.h"

#include <math.h>

enum {
    WINDOW_LEAST = 16,
    CANDIDATES_MOST = 1 << 14,
    USUAL_FAILURES = 3,
    /* In steps of the machine. */
    COSTLY_TEST = 1000,
    CANDIDATE_COST = 16
};

/* Time that was spent on candidates in vain is made up for by tests on one rank, which take this many times as long. */
#define REPAYMENT 8.0

typedef struct Claim {
    uint32_t candidates; /* in this batch */
    uint32_t failures;   /* since it last reacted */
} Claim;

bool trials_are_worthwhile(const Vessel *vessel, const Reactor *reactor)
{
    return reactor->test_steps >= COSTLY_TEST && reactor->debt <= 0 && tasks_may_fork(vessel);
}

void trials_learn(Reactor *reactor, uint64_t steps)
{
    reactor->test_steps += ((double)steps - reactor->test_steps) / 8;
    reactor->debt = fmax(0, reactor->debt - (double)steps / REPAYMENT);
}

static void make_claims(Vessel *vessel)
{
    if (vessel->claim_count >= vessel->count)
        return;
    size_t count = 2 * (size_t)vessel->count;
    Claim *claims = memset(allocate_bytes(count * sizeof(Claim)), 0, count * sizeof(Claim));
    if (vessel->claim_count)
        memcpy(claims, vessel->claims, vessel->claim_count * sizeof(Claim));
    vessel->claims = claims;
    vessel->claim_count = count;
}

static bool is_whole(const Vessel *vessel, const ChemicalRule *rule, const AtomId *chosen)
{
    for (size_t i = 0; i < rule->positions.count; i++)
        if (!vessel->atoms[chosen[i]])
            return false;
    return true;
}

static bool is_shared(const Reactor *reactor, size_t position, AtomId atom)
{
    return reactor->rule->positions.items[position].kept &&
           (position == POSITION_RULE || (atom < reactor->window_start && !reactor->doubts_old));
}

/* Returns whether the candidate may join the batch. */
static bool claim_atoms(Vessel *vessel, const Reactor *reactor, const AtomId *chosen)
{
    size_t count = reactor->rule->positions.count;
    for (size_t i = count; i-- > 0;) {
        const Claim *claim = &vessel->claims[chosen[i]];
        if (claim->candidates && claim->candidates + USUAL_FAILURES > claim->failures &&
            !is_shared(reactor, i, chosen[i]))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        vessel->claims[chosen[i]].candidates += !is_shared(reactor, i, chosen[i]);
    return true;
}

/* Moves candidates to the batch, and drops those that have lost an atom. Returns whether the batch has any. */
static bool choose_batch(Vessel *vessel, Reactor *reactor, Numbers *batch)
{
    size_t width = reactor->rule->positions.count, kept = 0;
    Numbers *candidates = &reactor->candidates;
    batch->count = 0;
    for (size_t i = 0; i < candidates->count; i += width) {
        const AtomId *chosen = candidates->items + i;
        if (!is_whole(vessel, reactor->rule, chosen))
            continue;
        if (claim_atoms(vessel, reactor, chosen)) {
            memcpy(numbers_extend(batch, width), chosen, width * sizeof(AtomId));
        } else {
            memmove(candidates->items + kept, chosen, width * sizeof(AtomId));
            kept += width;
        }
    }
    candidates->count = kept;
    return batch->count;
}

/* Puts the leaves of the tree in front of the verdicts. */
static void list_verdicts(Vessel *vessel, Term tree)
{
    for (; is_core(vessel->chemistry, tree, CORE_BOTH); tree = term_node(tree)->arguments[0])
        list_verdicts(vessel, term_node(tree)->arguments[1]);
    list_push(vessel, vessel->spare, tree);
}

static void test_batch(Vessel *vessel, Reactor *reactor, const Numbers *batch)
{
    const ChemicalRule *rule = reactor->rule;
    Machine *machine = vessel->machine;
    Term *tasks = machine->store.heap.top;
    for (size_t i = 0; i < batch->count; i += rule->positions.count) {
        Term task[] = {term_of_small((int64_t)rule->trial), reactants_of(vessel, rule, batch->items + i), TERM_FALSE};
        heap_root(&machine->store.heap, build_core(vessel->chemistry, &machine->store, CORE_TASK, task));
    }
    double count = (double)(machine->store.heap.top - tasks), steps = (double)machine_steps(machine);
    list_verdicts(vessel, perform_together(vessel, tasks));
    reactor->debt -= count * reactor->test_steps / REPAYMENT;
    /* This rank may have done them all. If they have grown cheap, the next is made at once, and so is measured. */
    if ((double)machine_steps(machine) - steps < count * COSTLY_TEST / 64)
        reactor->test_steps = 0;
}

static void take_verdict(Vessel *vessel, Reactor *reactor, const AtomId *chosen)
{
    const ChemicalRule *rule = reactor->rule;
    Term verdict = list_pop(vessel->spare);
    bool holds = verdict != TERM_FALSE;
    for (size_t i = 0; i < rule->positions.count; i++) {
        Claim *claim = &vessel->claims[chosen[i]];
        *claim = (Claim){.failures = holds ? 0 : claim->failures + 1};
        if (holds && i != POSITION_RULE && chosen[i] < reactor->window_start) {
            reactor->old_has_won |= rule->positions.items[i].kept;
            reactor->old_has_lost |= !rule->positions.items[i].kept;
        }
    }
    if (holds && !vessel->chemistry->trouble && is_whole(vessel, rule, chosen) &&
        !chemistry_has_failed(vessel->chemistry, verdict))
        reactor_react(vessel, reactor, chosen, verdict);
}

static void run_trials(Vessel *vessel, Reactor *reactor)
{
    Numbers batch = {0};
    make_claims(vessel);
    while (!vessel->chemistry->trouble && choose_batch(vessel, reactor, &batch)) {
        test_batch(vessel, reactor, &batch);
        for (size_t i = 0; i < batch.count; i += reactor->rule->positions.count)
            take_verdict(vessel, reactor, batch.items + i);
    }
    reactor->debt = fmax(0, reactor->debt);
}

void trials_add(Vessel *vessel, Reactor *reactor, const AtomId *chosen)
{
    size_t width = reactor->rule->positions.count;
    memcpy(numbers_extend(&reactor->candidates, width), chosen, width * sizeof(AtomId));
    reactor->debt += CANDIDATE_COST;
    if (reactor->candidates.count >= 2 * width * CANDIDATES_MOST)
        run_trials(vessel, reactor);
}

void trials_take_turn(Vessel *vessel, Reactor *reactor)
{
    size_t most = reactor->rule->positions.count * CANDIDATES_MOST;
    reactor->window = reactor->window < CANDIDATES_MOST ? 2 * reactor->window + WINDOW_LEAST : reactor->window;
    reactor->window_start = reactor->cursor;
    reactor->doubts_old = reactor->old_has_lost && !reactor->old_has_won;
    reactor->old_has_won = reactor->old_has_lost = false;
    reactor->postpones = true;
    while (reactor->cursor - reactor->window_start < reactor->window && reactor->candidates.count < most &&
           reactor_has_work(vessel, reactor))
        reactor_advance(vessel, reactor);
    run_trials(vessel, reactor);
    reactor->postpones = false;
}
