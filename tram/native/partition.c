#include "tram/native/partition.h"

#include "tram/native/addresses.h"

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

/* Puts the units from `first` on, which call one another, into one piece. */
static void place_cycle(Cut *cut, size_t first)
{
    Partition *partition = cut->partition;
    if (!partition->pieces.count || LAST(partition->pieces)->size >= PIECE_SIZE)
        PUSH(partition->pieces, NEW_ARRAY(Piece, 1));
    Piece *piece = LAST(partition->pieces);
    for (size_t i = first; i < cut->pending.count; i++) {
        Unit *unit = cut->pending.items[i];
        if (unit->routine->length <= ROUTINE_SIZE_LIMIT && unit->routine->registers <= REGISTER_LIMIT) {
            unit->piece = piece;
            piece->size += unit->routine->length;
            PUSH(piece->units, unit);
        }
    }
    measure_cycle(partition, cut->pending.items + first, cut->pending.count - first);
    cut->pending.count = first;
}

/* Tarjan's algorithm. Returns the earliest pending unit that the routine reaches. */
static unsigned visit(Cut *cut, Routine *routine)
{
    Unit *unit = map_get(&cut->partition->units, routine);
    if (unit) {
        unit->closes_cycle |= !unit->visited;
        return unit->measured ? UINT32_MAX : unit->order;
    }
    stack_check();
    unsigned order = (unsigned)cut->all.count, low = order;
    unit = NEW(Unit, routine, .slot = cut->addresses, .order = order);
    cut->addresses += UNIT_INSTRUCTIONS + routine->length;
    map_put(&cut->partition->units, routine, unit);
    size_t first = cut->pending.count;
    PUSH(cut->all, unit);

    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++) {
        unsigned reached = instruction_calls(at) ? visit(cut, plan_compile(cut->partition->plan, at->symbol)) : low;
        low = reached < low ? reached : low;
    }
    EACH (part, routine->parts) {
        unsigned reached = visit(cut, part);
        low = reached < low ? reached : low;
    }
    unit->visited = true;
    PUSH(cut->pending, unit);
    if (low == order)
        place_cycle(cut, first);
    return low;
}

Partition *partition_of(Plan *plan)
{
    Cut cut = {NEW(Partition, .plan = plan), .addresses = ADDRESS_FIRST_FREE};
    EACH (callee, plan->reached)
        if (callee->rules.count && !callee->inlined)
            visit(&cut, plan_compile(plan, callee->symbol));

    plan->addresses = NEW_ARRAY(void *, cut.addresses);
    runtime_addresses(plan->addresses, plan->program->module->signature);
    EACH (unit, cut.all) {
        void **addresses = plan->addresses + unit->slot;
        addresses[UNIT_ROUTINE] = unit->routine;
        for (uint32_t i = 0; i < unit->routine->length; i++) {
            const Instruction *at = &unit->routine->code[i];
            addresses[UNIT_INSTRUCTIONS + i] = at->opcode == OP_CONSTANT ? (void *)at->constant : (void *)at;
        }
    }
    cut.partition->unfinished = cut.partition->pieces.count;
    return cut.partition;
}
