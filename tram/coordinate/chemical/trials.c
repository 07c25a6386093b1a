/* Spreads the costly conditions of a flat solution over the ranks.
 *
 * A condition is pure, so it may be tested early and anywhere. The reactor finds combinations as if every test failed,
 * and keeps them as candidates. A batch of those is tested as tasks, and each that holds reacts if its atoms are still
 * there. So the reactions happen in some order on one rank, and this is sound for any rule.
 *
 * A test is wasted if another reaction takes one of its atoms first. So a batch begins with each atom in one candidate,
 * and allows an atom more as it proves to last. With `replace x, y by x if slow(x) >= slow(y)` the first batch is a
 * round of a tournament. With a sieve, a number that has survived n tests is given n more at once. */
#include "tram/coordinate/chemical/tasks.h"
#include "tram/coordinate/chemical/vessel.h"

#include <math.h>

enum {
    CANDIDATES_MOST = 1 << 14,
    /* In steps of the machine. */
    COSTLY_TEST = 1000,
    CANDIDATE_COST = 16
};

/* Time that was spent on candidates in vain is made up for by tests on one rank, which take this many times as long. */
#define REPAYMENT 8.0

typedef struct Claim {
    uint32_t taken, kept; /* by the candidates of this batch */
    uint32_t survivals;   /* tests that would have used it up, and failed */
    uint32_t wins;        /* reactions that kept it */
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

bool trials_add(Reactor *reactor, const AtomId *chosen)
{
    size_t width = reactor->rule->positions.count;
    memcpy(numbers_extend(&reactor->candidates, width), chosen, width * sizeof(AtomId));
    reactor->debt += CANDIDATE_COST;
    return reactor->candidates.count >= CANDIDATES_MOST * width;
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

/* Returns whether the candidate may join the batch. */
static bool claim_atoms(Vessel *vessel, const ChemicalRule *rule, const AtomId *chosen)
{
    const Position *positions = rule->positions.items;
    size_t first = positions[POSITION_RULE].kept;
    for (size_t i = first; i < rule->positions.count; i++) {
        const Claim *claim = &vessel->claims[chosen[i]];
        bool is_free = positions[i].kept
                           ? claim->taken <= claim->survivals && claim->kept <= claim->survivals + 2 * claim->wins
                           : claim->taken + claim->kept <= claim->survivals;
        if (!is_free)
            return false;
    }
    for (size_t i = first; i < rule->positions.count; i++)
        ++*(positions[i].kept ? &vessel->claims[chosen[i]].kept : &vessel->claims[chosen[i]].taken);
    return true;
}

/* Moves candidates to the batch, and drops those that have lost an atom. */
static void choose_batch(Vessel *vessel, Reactor *reactor, Numbers *batch)
{
    size_t width = reactor->rule->positions.count, kept = 0;
    Numbers *candidates = &reactor->candidates;
    batch->count = 0;
    for (size_t i = 0; i < candidates->count; i += width) {
        const AtomId *chosen = candidates->items + i;
        if (!is_whole(vessel, reactor->rule, chosen))
            continue;
        bool joins = claim_atoms(vessel, reactor->rule, chosen);
        memmove(joins ? numbers_extend(batch, width) : candidates->items + kept, chosen, width * sizeof(AtomId));
        kept += joins ? 0 : width;
    }
    candidates->count = kept;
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
    EACH (position, rule->positions) {
        Claim *claim = &vessel->claims[chosen[position_index]];
        claim->taken = claim->kept = 0;
        claim->survivals += !holds && !position.kept && claim->survivals < CANDIDATES_MOST;
        claim->wins += holds && claim->wins < CANDIDATES_MOST;
    }
    if (holds && !vessel->chemistry->trouble && is_whole(vessel, rule, chosen) &&
        !chemistry_has_failed(vessel->chemistry, verdict))
        reactor_react(vessel, reactor, chosen, verdict);
}

void trials_run(Vessel *vessel, Reactor *reactor)
{
    Numbers batch = {0};
    make_claims(vessel);
    while (!vessel->chemistry->trouble && (choose_batch(vessel, reactor, &batch), batch.count)) {
        test_batch(vessel, reactor, &batch);
        for (size_t i = 0; i < batch.count; i += reactor->rule->positions.count)
            take_verdict(vessel, reactor, batch.items + i);
    }
    reactor->debt = fmax(0, reactor->debt);
}
