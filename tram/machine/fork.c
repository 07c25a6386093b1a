/* Forks: finds the oldest among the roots, and turns it into a term that can leave the rank.
 *
 * A fork costs its routine only a mark in a slot. All the other work is here, and is done only on request. */
#include "tram/machine/state.h"

/* Looking for a fork may read this many roots and nodes for each entry to a routine since the last look. */
enum { SCAN_SHARE = 4 };

void machine_schedule(Machine *machine, Scheduler scheduler)
{
    machine->scheduler = scheduler;
}

static const Instruction *site_of(const Machine *machine, Term mark)
{
    return machine->plan->fork_sites.items[mark >> 4];
}

/* A suspension among its operands could be reached from outside the fork. */
static bool may_leave(const Machine *machine, const Term *mark)
{
    for (uint32_t i = 1; i <= site_of(machine, *mark)->count; i++)
        if (machine->plan->freezing ? !term_is_settled(mark[i]) : term_is_unreduced(term_follow(mark[i])))
            return false;
    return true;
}

static Term *oldest_fork(Machine *machine)
{
    const Heap *heap = &machine->store.heap;
    if (!machine->plan || !machine->plan->fork_sites.count || machine->entries < machine->next_fork_scan)
        return NULL;
    for (Term *slot = heap->roots; slot < heap->top; slot++)
        if ((*slot & 15) == FORK_MARK(0) && may_leave(machine, slot))
            return slot;
    machine->next_fork_scan = machine->entries + (uint64_t)(heap->top - heap->roots) * SCAN_SHARE;
    return NULL;
}

bool machine_has_fork(Machine *machine)
{
    return oldest_fork(machine);
}

Term machine_take_fork(Machine *machine, uint32_t entry)
{
    Term *mark = oldest_fork(machine);
    if (!mark)
        return TERM_NONE;
    Term term = machine_instantiate(machine, site_of(machine, *mark)->data, mark + 1);
    *mark = JOIN_MARK(entry);
    return term;
}

Term machine_join(Machine *machine, Term mark)
{
    return machine->scheduler.join(machine->scheduler.context, (uint32_t)(mark >> 4));
}
