/* Strands: a C stack, a stack of roots and a deque, on which a task can pause while another runs. */
#include "tram/machine/state.h"

#include <sys/resource.h>

/* While the strand runs, its roots and its deque are those of its caller instead. */
struct Strand {
    Stack *stack;
    RootStack *roots;
    Deque deque;
    struct Strand *next;
};

Strand *strand_new(Machine *machine)
{
    /* The machine's own stacks and its heap were sized to fill what address space there is. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur != RLIM_INFINITY)
        return NULL;
    Strand *strand = NEW(Strand, .roots = heap_add_roots(&machine->store.heap), .next = machine->strands);
    strand->stack = strand->roots ? stack_new_alike() : NULL;
    return strand->stack ? machine->strands = strand : NULL;
}

void strands_free(Machine *machine)
{
    for (; machine->strands; machine->strands = machine->strands->next)
        stack_free(machine->strands->stack);
    heap_drop_roots(&machine->store.heap);
}

static void exchange(Machine *machine, Strand *strand)
{
    Deque deque = machine->deque;
    machine->deque = strand->deque;
    strand->deque = deque;
    heap_exchange_roots(&machine->store.heap, strand->roots);
}

bool strand_run(Machine *machine, Strand *strand, void (*body)(void *), void *argument)
{
    exchange(machine, strand);
    Fault fault = body ? stack_run(strand->stack, body, argument) : stack_resume(strand->stack);
    exchange(machine, strand);
    if (fault && fault != FAULT_PAUSED)
        fault_raise(fault);
    return !fault;
}
