/* Cuts the call graph into pieces.
 *
 * A depth-first search finds the strongly connected components, callees first, by Tarjan's algorithm ("Depth-first
 * search and linear graph algorithms", SIAM Journal on Computing, 1972). Each component is added whole to the latest
 * piece, and a new piece is begun when that is large enough. If main calls even, even and odd call each other, and odd
 * calls pred, the components are {pred}, {even, odd} and {main}, in that order.
 *
 * In a large model most operators may call each other, and the compiler's time grows faster than its input. So a large
 * component is spread over several pieces, with each cycle of tail calls in one. A run of tail calls thus crosses from
 * piece to piece only a bounded number of times. */
#include "tram/native/partition.h"

#include "tram/machine/liveness.h"

#include <assert.h>

enum {
    PIECE_SIZE = 1500, /* instructions, which take the compiler about a second */
    COMPONENT_SIZE_LIMIT = 3 * PIECE_SIZE,
    LOOP_WEIGHT_LIMIT = 20000,
    REGISTER_LIMIT = 400 /* a quantum of such frames fits in the slack above the roots */
};

typedef struct {
    Partition *partition;
    VECTOR(Unit *) all, pending, loop;
    unsigned addresses, tail_visits;
    bool splits; /* the component at hand is too large for one piece */
} Cut;

static unsigned least(unsigned one, unsigned other)
{
    return one < other ? one : other;
}

static size_t size_of(Unit *const *units, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += units[i]->routine->length;
    return size;
}

/* The routine's size to the C compiler, in instructions. Each register that is live across a call adds a push and a
 * pop, and in a large routine those can be most of the source. */
static size_t weight_of(const Routine *routine)
{
    const Liveness *liveness = liveness_of(routine);
    size_t pushes = 0;
    for (uint32_t i = 0; i < routine->length; i++) {
        Opcode opcode = routine->code[i].opcode;
        bool calls = opcode == OP_CALL || opcode == OP_PERFORM || opcode == OP_SEEK || opcode == OP_FORCE ||
                     opcode == OP_SHORTCUT;
        for (size_t word = 0; calls && word < liveness->words; word++)
            pushes += (size_t)__builtin_popcountll(liveness->sets[i * liveness->words + word]);
    }
    return routine->length + pushes / 2;
}

static void make_room(Partition *partition)
{
    if (!partition->pieces.count || LAST(partition->pieces)->size >= PIECE_SIZE)
        PUSH(partition->pieces, NEW_ARRAY(Piece, 1));
}

/* The units reach one another by tail calls, or there is only one. If they are too large to build they are all
 * interpreted: a loop that went in and out of native code would grow the C stack at each turn. */
static void place_loop(Cut *cut, Unit *const *units, size_t count)
{
    bool is_built = true;
    for (size_t i = 0, weight = 0; i < count; i++) {
        units[i]->placed = true;
        weight += weight_of(units[i]->routine);
        is_built &= weight <= LOOP_WEIGHT_LIMIT && units[i]->routine->registers <= REGISTER_LIMIT;
    }
    if (cut->splits)
        make_room(cut->partition);
    for (size_t i = 0; is_built && i < count; i++) {
        Piece *piece = LAST(cut->partition->pieces);
        units[i]->piece = piece;
        piece->size += units[i]->routine->length;
        PUSH(piece->units, units[i]);
    }
}

/* The same search as `visit`, along the tail calls within one component. */
static unsigned visit_tails(Cut *cut, Unit *unit)
{
    if (unit->tail_order)
        return unit->placed ? UINT32_MAX : unit->tail_order;
    stack_check();
    unsigned low = unit->tail_order = ++cut->tail_visits;
    size_t first = cut->loop.count;
    for (const Instruction *at = unit->routine->code; at < unit->routine->code + unit->routine->length; at++)
        if (at->opcode == OP_TAIL)
            low = least(low, visit_tails(cut, partition_callee(cut->partition, at)));
    PUSH(cut->loop, unit);
    if (low == unit->tail_order) {
        place_loop(cut, cut->loop.items + first, cut->loop.count - first);
        cut->loop.count = first;
    }
    return low;
}

/* Places the pending units from `first` on, which are a component. */
static void place_component(Cut *cut, size_t first)
{
    Unit *const *units = cut->pending.items + first;
    size_t count = cut->pending.count - first;
    make_room(cut->partition);
    cut->splits = size_of(units, count) > COMPONENT_SIZE_LIMIT;
    for (size_t i = 0; i < count; i++)
        visit_tails(cut, units[i]);
    place_polls(cut->partition, units, count);
    cut->pending.count = first;
}

/* Returns the least `order` that the routine reaches among units whose component is not complete: Tarjan's low link. */
static unsigned visit(Cut *cut, Routine *routine)
{
    Unit *unit = map_get(&cut->partition->units, routine);
    if (unit) {
        unit->closes_cycle |= !unit->visited;
        return unit->measured ? UINT32_MAX : unit->order;
    }
    stack_check();
    unsigned order = (unsigned)cut->all.count, low = order;
    unit = NEW(Unit, .routine = routine, .first_address = cut->addresses, .order = order);
    cut->addresses += UNIT_INSTRUCTIONS + routine->length;
    map_put(&cut->partition->units, routine, unit);
    size_t first = cut->pending.count;
    PUSH(cut->all, unit);

    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++)
        if (instruction_calls(at))
            low = least(low, visit(cut, plan_compile(cut->partition->plan, at->symbol)));
    EACH (part, routine->parts)
        low = least(low, visit(cut, part));
    unit->visited = true;
    PUSH(cut->pending, unit);
    if (low == order)
        place_component(cut, first);
    return low;
}

/* Gives the plan a table of addresses that has room for the units that were found. */
static void add_addresses(const Cut *cut)
{
    Partition *partition = cut->partition;
    Plan *plan = partition->plan;
    void **table = NEW_ARRAY(void *, cut->addresses);
    if (partition->address_count)
        memcpy(table, plan->addresses, partition->address_count * sizeof *table);
    runtime_addresses(table, plan->program->module->signature);
    EACH (unit, cut->all) {
        void **addresses = table + unit->first_address;
        addresses[UNIT_ROUTINE] = unit->routine;
        for (uint32_t i = 0; i < unit->routine->length; i++) {
            const Instruction *at = &unit->routine->code[i];
            addresses[UNIT_INSTRUCTIONS + i] = at->opcode == OP_CONSTANT ? (void *)at->constant : (void *)at;
        }
    }
    plan->addresses = table;
    partition->address_count = cut->addresses;
}

Partition *partition_of(Plan *plan)
{
    Cut cut = {NEW(Partition, .plan = plan), .addresses = ADDRESS_FIRST_FREE};
    EACH (callee, plan->reached) {
        if (callee->rules.count && !callee->inlined)
            visit(&cut, plan_compile(plan, callee->symbol));
        Routine *transitions = plan_compile_transitions(plan, callee->symbol);
        if (transitions)
            visit(&cut, transitions);
    }
    assert(!cut.pending.count);
    add_addresses(&cut);
    cut.partition->unfinished = cut.partition->pieces.count;
    return cut.partition;
}

void partition_add(Partition *partition, Routine *routine)
{
    Cut cut = {partition, .addresses = partition->address_count};
    size_t pieces = partition->pieces.count;
    PUSH(partition->pieces, NEW_ARRAY(Piece, 1));
    visit(&cut, routine);
    add_addresses(&cut);
    partition->unfinished += partition->pieces.count - pieces;
}
