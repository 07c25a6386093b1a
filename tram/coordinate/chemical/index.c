#include "tram/coordinate/chemical/index.h"

enum { CAPACITY_LEAST = 8 };

void numbers_reserve(Numbers *numbers, size_t more)
{
    numbers->capacity = 2 * numbers->capacity + more + CAPACITY_LEAST;
    uint32_t *items = allocate_bytes(numbers->capacity * sizeof(uint32_t));
    if (numbers->count)
        memcpy(items, numbers->items, numbers->count * sizeof(uint32_t));
    numbers->items = items;
}

static void link_entry(PartnerIndex *index, const IndexPlan *plan, const Roster *roster, EntryId entry)
{
    const uint32_t *hashes = roster_entry(roster, entry) + 1;
    uint32_t key = 0;
    EACH (part, plan->key)
        key = key_with(key, hashes[part.facet]);
    Chain *chain = &index->chains[key & index->mask];
    index->links[entry] = (IndexLink){.key = key};
    if (chain->last)
        index->links[chain->last].next = entry;
    else
        chain->first = entry;
    chain->last = entry;
}

void partner_index_rebuild(PartnerIndex *index, const IndexPlan *plan, const Roster *roster)
{
    size_t capacity = CAPACITY_LEAST;
    while (capacity <= roster->count)
        capacity *= 2;
    if (capacity > UINT32_MAX)
        fault_raise(FAULT_MEMORY);
    /* Tables are kept unless they are too small, or so large that to clear them would cost more than to fill them. */
    if (capacity > index->capacity || (plan->key.count && 1024 * capacity < index->capacity)) {
        size_t chains = plan->key.count ? capacity : 1;
        *index = (PartnerIndex){allocate_bytes(capacity * sizeof(IndexLink)), allocate_bytes(chains * sizeof(Chain)),
                                (uint32_t)capacity, (uint32_t)chains - 1};
    }
    memset(index->chains, 0, (index->mask + (size_t)1) * sizeof(Chain));
    for (EntryId entry = 1; entry <= roster->count; entry++)
        link_entry(index, plan, roster, entry);
}

void partner_index_add(PartnerIndex *index, const IndexPlan *plan, const Roster *roster)
{
    if (roster->count < index->capacity)
        link_entry(index, plan, roster, roster->count);
    else
        partner_index_rebuild(index, plan, roster);
}
