#include "tram/search/spread/trail.h"

#include "tram/machine/state.h"
#include "tram/search/successors.h"

#include <assert.h>

/* For each of its states a block says how far its parent is past the last one's, and what its ordinal is. Both are
 * nearly always small, and share a byte. Otherwise a 0 comes before the two. */
enum { BLOCK_STATES = 512, BLOCK_SIZE_MOST = 2 * NUMBER_ROOM * BLOCK_STATES, SMALL = 15 };

static uint8_t *write_step(uint8_t *bytes, uint32_t advance, uint32_t ordinal)
{
    if (advance < SMALL && ordinal < SMALL) {
        *bytes = (uint8_t)(1 + advance * SMALL + ordinal);
        return bytes + 1;
    }
    *bytes = 0;
    return number_write(number_write(bytes + 1, advance), ordinal);
}

static Origin read_step(const uint8_t **bytes, size_t last_parent)
{
    unsigned both = *(*bytes)++;
    if (both)
        return (Origin){last_parent + (both - 1) / SMALL, .ordinal = (both - 1) % SMALL};
    size_t parent = last_parent + number_read(bytes);
    return (Origin){parent, .ordinal = number_read(bytes)};
}

static void begin_block(Trail *trail, size_t parent)
{
    if (trail->blocks.count) {
        const uint8_t *start = records_at(&trail->records, LAST(trail->blocks).place);
        records_add(&trail->records, (size_t)(trail->end - start));
    }
    uint32_t place = records_make_room(&trail->records, BLOCK_SIZE_MOST);
    PUSH_PLAIN(trail->blocks, (TrailBlock){parent, place});
    trail->last_parent = parent;
    trail->end = records_at(&trail->records, place);
}

void trail_add(Trail *trail, size_t parent, uint32_t ordinal)
{
    if (trail->count % BLOCK_STATES == 0)
        begin_block(trail, parent);
    trail->end = write_step(trail->end, (uint32_t)(parent - trail->last_parent), ordinal);
    trail->last_parent = parent;
    trail->count++;
}

Origin trail_origin(const Trail *trail, size_t state)
{
    TrailBlock block = trail->blocks.items[state / BLOCK_STATES];
    const uint8_t *next = records_at(&trail->records, block.place);
    Origin origin = {.parent = block.parent};
    for (size_t i = 0; i <= state % BLOCK_STATES; i++)
        origin = read_step(&next, origin.parent);
    return origin;
}

/* The number of the first state of a block comes first. Then come the blocks, each after its parent and its count. */
void trail_write(const Trail *trail, size_t first, size_t end, Bytes *output)
{
    size_t state = first - first % BLOCK_STATES;
    bytes_add(output, &state, sizeof state);
    for (; state < end; state += BLOCK_STATES) {
        TrailBlock block = trail->blocks.items[state / BLOCK_STATES];
        size_t count = end - state < BLOCK_STATES ? end - state : BLOCK_STATES;
        const uint8_t *start = records_at(&trail->records, block.place), *next = start;
        for (size_t i = 0; i < count; i++)
            read_step(&next, 0);
        bytes_add(output, (size_t[]){block.parent, count}, 2 * sizeof count);
        bytes_add(output, start, (size_t)(next - start));
    }
}

void trail_read(Trail *trail, Bytes bytes)
{
    const uint8_t *next = bytes.items;
    size_t state, count;
    bytes_read(&next, &state, sizeof state);
    for (Origin origin; next < bytes.items + bytes.count;) {
        bytes_read(&next, &origin.parent, sizeof origin.parent);
        for (bytes_read(&next, &count, sizeof count); count--; state++) {
            origin = read_step(&next, origin.parent);
            if (state == trail->count)
                trail_add(trail, origin.parent, origin.ordinal);
        }
    }
}

static const uint8_t *packed_copy(Packer *packer, Store *store, Term term)
{
    bool packs = pack(packer, store, term);
    assert(packs);
    (void)packs;
    return duplicate(packer->bytes, packer->length + NUMBER_ROOM);
}

Trail *trail_of(Machine *machine, Space *space)
{
    Trail *trail = NEW(Trail, machine->program->module, machine->program->mode, .packer = &space->packer);
    trail->start = packed_copy(trail->packer, space->store, space_term(space, 0));
    for (size_t state = 0; state < space->states.count; state++) {
        Origin origin = space_origin(space, state);
        trail_add(trail, origin.parent, origin.ordinal);
    }
    return trail;
}

/* Paths. */

typedef struct {
    Machine *machine;
    uint32_t passed_over; /* the successors before the one that is wanted */
    const Axiom *transition;
    Term *term; /* a root slot */
} Replay;

static bool take_wanted(void *context, const Successor *successor)
{
    Replay *replay = context;
    if (replay->passed_over--)
        return false;
    replay->transition = successor->transition;
    *replay->term = machine_value(replay->machine, *successor->term);
    return true;
}

Path trail_path(const Trail *trail, Machine *machine, size_t state)
{
    if (state >= trail->count)
        return (Path){0};
    size_t count = 1;
    for (size_t at = state; at; at = trail_origin(trail, at).parent)
        count++;
    Path path = {trail->module->signature, {NEW_ARRAY(PathStep, count), count, count}};
    PathStep *steps = path.steps.items;
    for (size_t i = count; i-- > 0; state = trail_origin(trail, state).parent)
        steps[i].state = state;

    /* The module has its program already, so it is not changed. */
    if (machine->program->module != trail->module || machine->program->mode != trail->mode)
        machine_enter(machine, (Module *)trail->module, trail->mode);
    Heap *heap = &machine->store.heap;
    Successors successors = {.machine = machine};
    Term *terms = heap_root(heap, unpack(trail->packer, &machine->store, trail->start));
    for (size_t i = 1; i < count; i++) {
        Replay replay = {machine, trail_origin(trail, steps[i].state).ordinal, .term = heap_root(heap, TERM_FALSE)};
        successors_of(&successors, terms[i - 1], take_wanted, &replay);
        assert(replay.transition);
        steps[i].transition = replay.transition;
    }
    for (size_t i = 0; i < count; i++)
        steps[i].term = terms[i];
    heap->top = terms;
    return path;
}
