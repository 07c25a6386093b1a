/* Decides, at each poll, which piece to look up, build or load.
 *
 * A piece's heat is how often the interpreter has entered its routines and their loops. A warm piece is written out as
 * C, and looked up in the cache by the hash of that. If it is absent and grows hot, `cc` builds it while the
 * interpreter goes on. */
#include "tram/native/native.h"

#include "tram/native/partition.h"
#include "tram/support/clock.h"

#include <assert.h>
#include <unistd.h>

/* In entries to a piece's routines in the interpreter. A build costs as much as several million. */
enum { WORTH_LOOKING_UP = QUANTUM / 2, WORTH_BUILDING = 100000 };

/* To write out an instruction costs about as much as native code saves on this many entries. */
enum { ENTRIES_PER_INSTRUCTION = 4 };

static const double CHECK_INTERVAL = 0.002;

typedef struct {
    Cache cache;
    double next_check;
} Native;

static uint64_t heat_of(const Piece *piece)
{
    uint64_t heat = 0;
    EACH (unit, piece->units)
        heat += unit->routine->calls;
    return heat;
}

static void finish(Partition *partition, Piece *piece)
{
    piece->state = PIECE_DONE;
    piece->source = (Text){0};
    partition->unfinished--;
}

static bool load(Native *native, Partition *partition, Piece *piece)
{
    void *const *exports = cache_load(&native->cache, piece->key, "tram_exports");
    if (!exports)
        return false;
    uintptr_t convention = (uintptr_t)*exports++;
    assert(convention < CONVENTION_COUNT);
    void *enter = *exports++;
    EACH (unit, piece->units) {
        unit->routine->enter = (Term(*)(Machine *, void *))enter;
        unit->routine->native = *exports++;
        partition->plan->addresses[unit->first_address + UNIT_FUNCTIONS + convention] = unit->routine->native;
    }
    finish(partition, piece);
    return true;
}

static void look_up(Native *native, Partition *partition, Piece *piece)
{
    generate_piece(partition, piece, &piece->source);
    piece->key = cache_key(&native->cache, &piece->source);
    piece->state = PIECE_ABSENT;
    load(native, partition, piece);
}

/* One piece is built at a time, the hottest first. `eager` treats them all as hot. */
static void advance(Native *native, Partition *partition, bool eager)
{
    Piece *hottest = NULL;
    bool building = false;
    EACH (piece, partition->pieces) {
        if (piece->state == PIECE_UNSEEN &&
            (eager || heat_of(piece) >= WORTH_LOOKING_UP + ENTRIES_PER_INSTRUCTION * piece->size))
            look_up(native, partition, piece);
        /* A build that failed is not tried again. */
        if (piece->state == PIECE_BUILDING && !cache_is_building(&native->cache, piece->key) &&
            !load(native, partition, piece))
            finish(partition, piece);
        building |= piece->state == PIECE_BUILDING;
        if (piece->state == PIECE_ABSENT && (!hottest || heat_of(piece) > heat_of(hottest)))
            hottest = piece;
    }
    if (building || !hottest || !(eager || heat_of(hottest) >= WORTH_BUILDING))
        return;
    /* Another process may have built it since it was looked up. */
    if (load(native, partition, hottest))
        return;
    cache_build(&native->cache, hottest->key, &hottest->source);
    hottest->state = PIECE_BUILDING;
}

static void poll(void *context, Machine *machine, bool wait)
{
    Native *native = context;
    Plan *plan = machine->plan;
    bool forced = machine->forced_tier == FORCED_NATIVE;
    if (!plan->partition) {
        if (!cache_open(&native->cache))
            return;
        plan->partition = partition_of(plan);
    } else if (plan->filter && (forced || plan->filter->calls >= WORTH_LOOKING_UP)) {
        partition_add(plan->partition, plan->filter);
        plan->filter = NULL;
        wait |= forced;
    } else if (!plan->partition->unfinished || (!wait && clock_seconds() < native->next_check)) {
        return;
    }
    machine->addresses = plan->addresses;
    advance(native, plan->partition, wait);
    while (wait && plan->partition->unfinished) {
        usleep((useconds_t)(CHECK_INTERVAL * 1e6));
        advance(native, plan->partition, true);
    }
    native->next_check = clock_seconds() + CHECK_INTERVAL;
}

static void abandon(void *context)
{
    cache_abandon(&((Native *)context)->cache);
}

static void close_native(void *context)
{
    cache_close(&((Native *)context)->cache);
}

void native_attach(Machine *machine)
{
    machine->accelerator =
        (Accelerator){.context = NEW_ARRAY(Native, 1), .poll = poll, .abandon = abandon, .close = close_native};
}
