/* Cuts the call graph into pieces.
 *
 * A depth-first search finds the strongly connected components, callees first, by Tarjan's algorithm ("Depth-first
 * search and linear graph algorithms", SIAM Journal on Computing, 1972). Each component is added whole to the latest
 * piece, and a new piece is begun when that is large enough. If main calls even, even and odd call each other, and odd
 * calls pred, the components are {pred}, {even, odd} and {main}, in that order. So a piece calls only itself and
 * earlier ones, and a run of tail calls crosses from piece to piece only a bounded number of times. */
#include "tram/native/partition.h"

#include <assert.h>

enum {
    PIECE_SIZE = 1500, /* instructions, which take the compiler about a second */
    ROUTINE_SIZE_LIMIT = 20000,
    REGISTER_LIMIT = 400 /* a quantum of such frames fits in the slack above the roots */
};

typedef struct {
    Partition *partition;
    VECTOR(Unit *) all, pending;
    unsigned addresses;
} Cut;

/* Passes the two marks of choose_interpreted along the unit's tail calls. Returns whether it set any. */
static bool spread_marks(const Partition *partition, Unit *unit)
{
    bool changed = false;
    for (const Instruction *at = unit->routine->code; at < unit->routine->code + unit->routine->length; at++) {
        Unit *callee = at->opcode == OP_TAIL ? partition_callee(partition, at) : NULL;
        if (!callee || callee->measured)
            continue;
        if (unit->follows_interpreted && !callee->follows_interpreted)
            changed = callee->follows_interpreted = true;
        if (unit->follows_interpreted && callee->interpreted && !unit->interpreted)
            changed = unit->interpreted = true;
    }
    return changed;
}

/* A routine that is too large to build is interpreted. So is any of its component that tail calls lead to from such a
 * routine and back to one: a loop that went in and out of native code would grow the C stack at each turn. */
static void choose_interpreted(const Partition *partition, Unit *const *units, size_t count)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        const Routine *routine = units[i]->routine;
        if (routine->length > ROUTINE_SIZE_LIMIT || routine->registers > REGISTER_LIMIT)
            changed = units[i]->interpreted = units[i]->follows_interpreted = true;
    }
    while (changed) {
        changed = false;
        for (size_t i = 0; i < count; i++)
            changed |= spread_marks(partition, units[i]);
    }
}

/* Puts the pending units from `first` on, which are a component, into one piece. */
static void place_component(Cut *cut, size_t first)
{
    Partition *partition = cut->partition;
    Unit *const *units = cut->pending.items + first;
    size_t count = cut->pending.count - first;
    choose_interpreted(partition, units, count);
    if (!partition->pieces.count || LAST(partition->pieces)->size >= PIECE_SIZE)
        PUSH(partition->pieces, NEW_ARRAY(Piece, 1));
    Piece *piece = LAST(partition->pieces);
    for (size_t i = 0; i < count; i++) {
        if (units[i]->interpreted)
            continue;
        units[i]->piece = piece;
        piece->size += units[i]->routine->length;
        PUSH(piece->units, units[i]);
    }
    place_polls(partition, units, count);
    cut->pending.count = first;
}

static unsigned least(unsigned one, unsigned other)
{
    return one < other ? one : other;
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

    plan->addresses = NEW_ARRAY(void *, cut.addresses);
    runtime_addresses(plan->addresses, plan->program->module->signature);
    EACH (unit, cut.all) {
        void **addresses = plan->addresses + unit->first_address;
        addresses[UNIT_ROUTINE] = unit->routine;
        for (uint32_t i = 0; i < unit->routine->length; i++) {
            const Instruction *at = &unit->routine->code[i];
            addresses[UNIT_INSTRUCTIONS + i] = at->opcode == OP_CONSTANT ? (void *)at->constant : (void *)at;
        }
    }
    cut.partition->unfinished = cut.partition->pieces.count;
    return cut.partition;
}
