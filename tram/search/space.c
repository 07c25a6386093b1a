#include "tram/search/space.h"

#include "tram/machine/state.h"

#include <assert.h>

/* Most searches in a proof have a few states, and would not repay the tables. A test that forces a tier packs all. */
enum { STATES_WORTH_PACKING = 32 };

typedef struct {
    uint32_t state, parent;
    uint16_t length; /* of the packed state; 0 if it is kept whole */
    uint8_t bytes[]; /* that, and then the number of the transition from the parent, or 0, and its ordinal */
} Record;

static Record *record_at(const Space *space, uint32_t place)
{
    return records_at(&space->records, place);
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

Origin space_origin(const Space *space, size_t state)
{
    const Record *record = record_of(space, state);
    const uint8_t *next = record->bytes + record->length;
    uint32_t number = number_read(&next);
    return (Origin){record->parent, number ? space->transitions.items[number - 1] : NULL, number_read(&next)};
}

/* Stores the first states again, packed if they can be. */
static void become_large(Space *space)
{
    Space large = {space->store, space->signature, .is_large = true};
    for (size_t state = 0; state < space->states.count; state++) {
        Term term = stored_term(space, record_of(space, state));
        space_add(&large, term, space_look_up(&large, term), space_origin(space, state));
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

    IndexProbe probe = index_probe(&space->index, lookup.hash);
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

void space_add(Space *space, Term term, Lookup lookup, Origin origin)
{
    assert(lookup.state == space->states.count && (!lookup.packed || lookup.hash == space->packer.hash));
    size_t length = lookup.packed ? space->packer.length : 0;
    const Cell *cell = lookup.packed ? NULL : cell_of(space, term, lookup);
    uint32_t number = transition_number(space, origin.transition);
    uint32_t place = records_make_room(&space->records, sizeof(Record) + length + 2 * (size_t)NUMBER_ROOM);
    RESERVE_PLAIN(space->states, 1);
    index_add(&space->index, lookup.hash, place);

    /* Nothing from here on can raise a fault. */
    Record *record = record_at(space, place);
    *record = (Record){(uint32_t)lookup.state, (uint32_t)origin.parent, .length = (uint16_t)length};
    if (cell)
        PUSH(space->wholes, cell);
    else
        memcpy(record->bytes, space->packer.bytes, length);
    const uint8_t *end = number_write(number_write(record->bytes + length, number), origin.ordinal);
    records_add(&space->records, (size_t)(end - (uint8_t *)record));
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
    for (size_t at = state; at; at = record_of(space, at)->parent)
        count++;

    /* The store may have gone on to another module since. */
    const Signature *signature = space->store->signature;
    space->store->signature = space->signature;
    Path path = {space->signature, {NEW_ARRAY(PathStep, count), count, count}};
    for (; count-- > 0; state = record_of(space, state)->parent) {
        Term term = stored_term(space, record_of(space, state));
        path.steps.items[count] = (PathStep){state, term, space_origin(space, state).transition};
    }
    space->store->signature = signature;
    return path;
}

bool space_is_packed(const Space *space)
{
    return may_pack(space);
}

void space_drop_states(Space *space)
{
    *space = (Space){space->store, space->signature, .packer = space->packer};
}

bool space_is_intact(const Space *space)
{
    return !space->wholes.count || space->resets == space->store->heap.resets;
}
