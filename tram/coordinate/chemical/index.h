/* Rosters and indexes: the atoms that may stand at one position of a rule, and hash tables of them.
 *
 * They hold numbers only, so no collector moves or scans them. An atom that is gone is unlinked when it is next passed.
 * Invariant: entries are numbered from 1, oldest first, and each chain is in that order. */
#pragma once
#include "tram/coordinate/chemical/chemistry.h"
#include "tram/theory/hash.h"

/* An atom's place in its vessel. */
typedef uint32_t AtomId;
typedef uint32_t EntryId;

typedef VECTOR(uint32_t) Numbers;

void numbers_reserve(Numbers *numbers, size_t more);

/* Makes room for that many more at the end, and returns it. */
static inline uint32_t *numbers_extend(Numbers *numbers, size_t count)
{
    if (numbers->count + count > numbers->capacity)
        numbers_reserve(numbers, count);
    numbers->count += count;
    return numbers->items + numbers->count - count;
}

/* An entry is `width` numbers: an AtomId, and then the hash of each facet. */
typedef struct {
    Numbers numbers;
    unsigned width;
    EntryId count;
} Roster;

static inline const uint32_t *roster_entry(const Roster *roster, EntryId entry)
{
    return roster->numbers.items + (size_t)(entry - 1) * roster->width;
}

typedef struct {
    uint32_t key;
    EntryId next;
} IndexLink;

typedef struct {
    EntryId first, last;
} Chain;

/* A zeroed one is empty. */
typedef struct {
    IndexLink *links; /* by entry */
    Chain *chains;
    uint32_t capacity, mask;
} PartnerIndex;

static inline uint32_t key_with(uint32_t key, uint32_t facet_hash)
{
    return (uint32_t)hash_mix(key, facet_hash);
}

/* Adds the roster's last entry, which is the only one that the index lacks. */
void partner_index_add(PartnerIndex *index, const IndexPlan *plan, const Roster *roster);
/* For when the roster's entries have been numbered anew. */
void partner_index_rebuild(PartnerIndex *index, const IndexPlan *plan, const Roster *roster);

/* Takes out the entry that follows `previous`, which is 0 at the start of the chain. */
static inline void partner_index_unlink(PartnerIndex *index, Chain *chain, EntryId previous, EntryId entry)
{
    if (previous)
        index->links[previous].next = index->links[entry].next;
    else
        chain->first = index->links[entry].next;
    if (chain->last == entry)
        chain->last = previous;
}
