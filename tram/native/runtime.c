/* The calls that native code makes into the library. Operands lie just above the roots. */
#include "tram/native/partition.h"

static Term poll(Machine *machine, Term kept)
{
    Heap *heap = &machine->store.heap;
    heap_root(heap, kept);
    machine_poll(machine);
    return *--heap->top;
}

/* After a call that may have allocated any amount, native code counts on there being room in the nursery. */
static Term collect_if_due(Machine *machine, Term result)
{
    return machine->store.heap.next > machine->store.heap.limit ? poll(machine, result) : result;
}

static Term force(Machine *machine, Term suspension)
{
    return collect_if_due(machine, machine_force_node(machine, suspension));
}

static Term equal(Machine *machine, Term other)
{
    return term_equal(&machine->store, *machine->store.heap.top, other);
}

static Term apply(Machine *machine, const Instruction *instruction)
{
    Heap *heap = &machine->store.heap;
    /* Compiling may collect, so the operands are roots meanwhile. */
    heap->top += instruction->count;
    const Routine *routine = machine_routine(machine, instruction->symbol);
    heap->top -= instruction->count;
    return collect_if_due(machine, machine_run(machine, routine));
}

static Term build(Machine *machine, const Instruction *instruction)
{
    Heap *heap = &machine->store.heap;
    Term *operands = heap->top;
    /* The node may be made in Boehm's heap, which may collect. */
    heap->top += instruction->count;
    Term node = store_node(&machine->store, instruction->symbol, operands, instruction->flags);
    heap->top = operands;
    return node;
}

void runtime_addresses(void **addresses, const Signature *signature)
{
    addresses[ADDRESS_POLL] = (void *)poll;
    addresses[ADDRESS_FORCE] = (void *)force;
    addresses[ADDRESS_EQUAL] = (void *)equal;
    addresses[ADDRESS_APPLY] = (void *)apply;
    addresses[ADDRESS_BUILD] = (void *)build;
    addresses[ADDRESS_RUN] = (void *)machine_run;
    addresses[ADDRESS_ABANDON] = (void *)machine_abandon;
    addresses[ADDRESS_CONSTANT_SORTS] = signature->constant_sorts;
}
