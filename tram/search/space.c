#include "tram/search/space.h"

#include "tram/machine/state.h"

#include <assert.h>

/* The place of a record is its page and its offset there, in 32 bits. So a space holds 32 GB of them at most. */
enum { RECORD_ALIGNMENT = 8, OFFSET_BITS = 17, PAGE_LEAST = 128, PAGE_MOST = RECORD_ALIGNMENT << OFFSET_BITS };

/* Most searches in a proof have a few states, and would not repay the tables. A test that forces a tier packs all. */
enum { STATES_WORTH_PACKING = 32 };

typedef struct {
    uint32_t state, parent;
    uint16_t length; /* of the packed state; 0 if it is kept whole */
    uint8_t bytes[]; /* that, and then the number of the transition from the parent, or 0 */
} Record;

static Record *record_at(const Space *space, uint32_t place)
{
    size_t offset = place & ((1U << OFFSET_BITS) - 1);
    return (Record *)(space->pages.items[place >> OFFSET_BITS] + offset * RECORD_ALIGNMENT);
}

static const Record *record_of(const Space *space, size_t state)
{
    assert(state < space->states.count);
    return record_at(space, space->states.items[state]);
}

static Term stored_term(const Space *space, const Record *record)
{
    if (record->length)
        return unpack(&space->packer, space->store, record->bytes);
    size_t first_whole = space->states.count - space->wholes.count;
    return space->wholes.items[record->state - first_whole]->arguments[CELL_KEY];
}

/* With behavioural axioms, a node is marked with where it was reduced, so equal ones must not be shared. */
static bool may_pack(const Space *space)
{
    return space->is_large && !space->wholes.count && !machine_of(space->store)->program->behavioural;
}

static const Axiom *transition_to(const Space *space, const Record *record)
{
    uint32_t number = number_read(&(const uint8_t *){record->bytes + record->length});
    return number ? space->transitions.items[number - 1] : NULL;
}

/* Stores the first states again, packed if they can be. */
static void become_large(Space *space)
{
    Space large = {space->store, space->signature, .is_large = true};
    for (size_t state = 0; state < space->states.count; state++) {
        const Record *record = record_of(space, state);
        Term term = stored_term(space, record);
        space_add(&large, term, space_look_up(&large, term), record->parent, transition_to(space, record));
    }
    *space = large;
}

Lookup space_look_up(Space *space, Term term)
{
    Store *store = space->store;
    size_t few = machine_of(store)->forced_tier == FORCED_NONE ? STATES_WORTH_PACKING : 1;
    if (!space->is_large && space->states.count >= few)
        become_large(space);
    Packer *packer = &space->packer;
    Lookup lookup = {.state = space->states.count, .settled = true};
    lookup.packed = may_pack(space) && pack(packer, store, term);
    if (lookup.packed) {
        lookup.hash = packer->hash;
    } else {
        size_t suspensions = store->suspensions_seen;
        lookup.hash = term_hash(store, term);
        lookup.settled = store->suspensions_seen == suspensions;
    }

    IndexProbe probe = index_probe(&space->records, lookup.hash);
    for (uint32_t place; index_next(&probe, &place);) {
        const Record *record = record_at(space, place);
        /* Equal terms have other bytes if they differ in a stale sort, or in how a long sequence is cut. */
        bool same_bytes = lookup.packed && record->length == packer->length &&
                          memcmp(record->bytes, packer->bytes, packer->length) == 0;
        if (same_bytes || term_equal(store, stored_term(space, record), term)) {
            if (lookup.packed && !same_bytes)
                pack_undo(packer);
            lookup.state = record->state;
            break;
        }
    }
    return lookup;
}

static uint32_t transition_number(Space *space, const Axiom *transition)
{
    size_t number = transition ? map_get_number(&space->transition_numbers, transition) : 0;
    if (transition && !number) {
        PUSH(space->transitions, transition);
        number = space->transitions.count;
        map_put_number(&space->transition_numbers, transition, number);
    }
    return (uint32_t)number;
}

/* Returns the place for a record of that many bytes at most. Each page is twice the last, since most spaces are tiny.
 */
static uint32_t make_room(Space *space, size_t size)
{
    if (space->page_used + size > space->page_size) {
        size_t page_size = 2 * space->page_size + size + PAGE_LEAST;
        page_size = page_size < PAGE_MOST ? page_size : PAGE_MOST;
        if (space->pages.count >> (32 - OFFSET_BITS))
            fault_raise(FAULT_MEMORY);
        PUSH(space->pages, allocate_bytes(page_size));
        space->page_size = page_size;
        space->page_used = 0;
    }
    if (space->states.count == space->states.capacity) {
        size_t capacity = 2 * space->states.capacity + 16;
        uint32_t *places = allocate_bytes(capacity * sizeof *places);
        EACH (place, space->states)
            places[place_index] = place;
        space->states.items = places;
        space->states.capacity = capacity;
    }
    return (uint32_t)((space->pages.count - 1) << OFFSET_BITS | space->page_used / RECORD_ALIGNMENT);
}

/* Makes room in `wholes` too. */
static const Cell *cell_of(Space *space, Term term, Lookup lookup)
{
    Heap *heap = &space->store->heap;
    if (!space->wholes.count)
        space->resets = heap->resets;
    if (space->wholes.count == space->wholes.capacity)
        space->wholes.items = enlarge(space->wholes.items, &space->wholes.capacity, sizeof(Cell *));
    term = lookup.settled ? term : term_snapshot(space->store, term);
    Cell *cell = heap_remembered_node(heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, 1);
    cell->arguments[CELL_KEY] = term;
    return cell;
}

void space_add(Space *space, Term term, Lookup lookup, size_t parent, const Axiom *transition)
{
    assert(lookup.state == space->states.count && (!lookup.packed || lookup.hash == space->packer.hash));
    size_t length = lookup.packed ? space->packer.length : 0;
    const Cell *cell = lookup.packed ? NULL : cell_of(space, term, lookup);
    uint32_t number = transition_number(space, transition);
    uint32_t place = make_room(space, sizeof(Record) + length + NUMBER_ROOM);
    index_add(&space->records, lookup.hash, place);

    /* Nothing from here on can raise a fault. */
    Record *record = record_at(space, place);
    *record = (Record){(uint32_t)lookup.state, (uint32_t)parent, .length = (uint16_t)length};
    if (cell)
        PUSH(space->wholes, cell);
    else
        memcpy(record->bytes, space->packer.bytes, length);
    size_t size = (size_t)(number_write(record->bytes + length, number) - (uint8_t *)record);
    space->page_used += (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    space->states.items[space->states.count++] = place;
    space->holds_suspensions |= !lookup.settled;
}

Term space_term(const Space *space, size_t state)
{
    Term term = stored_term(space, record_of(space, state));
    return space->holds_suspensions ? term_snapshot(space->store, term) : term;
}

Path space_path(const Space *space, size_t state)
{
    if (state >= space->states.count)
        return (Path){0};
    size_t count = 1;
    for (const Record *at = record_of(space, state); transition_to(space, at); at = record_of(space, at->parent))
        count++;

    /* The store may have gone on to another module since. */
    const Signature *signature = space->store->signature;
    space->store->signature = space->signature;
    Path path = {space->signature, {NEW_ARRAY(PathStep, count), count, count}};
    for (; count-- > 0; state = record_of(space, state)->parent) {
        const Record *record = record_of(space, state);
        path.steps.items[count] = (PathStep){state, stored_term(space, record), transition_to(space, record)};
    }
    space->store->signature = signature;
    return path;
}

bool space_is_intact(const Space *space)
{
    return !space->wholes.count || space->resets == space->store->heap.resets;
}
