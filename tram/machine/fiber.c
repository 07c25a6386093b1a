/* Fibers: a C stack, a stack of roots and a deque, on which a task can pause while another runs. */
#include "tram/machine/fiber.h"

#include "tram/machine/state.h"

#include <sys/resource.h>

/* While the fiber runs, its roots and its deque are those of its caller instead. */
struct Fiber {
    Stack *stack;
    RootStack *roots;
    Deque deque;
    struct Fiber *next;
};

Fiber *fiber_new(Machine *machine)
{
    /* The machine's own stacks and its heap were sized to fill what address space there is. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur != RLIM_INFINITY)
        return NULL;
    Fiber *fiber = NEW(Fiber, .roots = heap_add_roots(&machine->store.heap), .next = machine->fibers);
    fiber->stack = fiber->roots ? stack_new_alike() : NULL;
    return fiber->stack ? machine->fibers = fiber : NULL;
}

void fibers_free(Machine *machine)
{
    for (; machine->fibers; machine->fibers = machine->fibers->next)
        stack_free(machine->fibers->stack);
    heap_drop_roots(&machine->store.heap);
}

static void exchange(Machine *machine, Fiber *fiber)
{
    Deque deque = machine->deque;
    machine->deque = fiber->deque;
    fiber->deque = deque;
    heap_exchange_roots(&machine->store.heap, fiber->roots);
}

bool fiber_run(Machine *machine, Fiber *fiber, void (*body)(void *), void *argument)
{
    exchange(machine, fiber);
    Fault fault = body ? stack_run(fiber->stack, body, argument) : stack_resume(fiber->stack);
    exchange(machine, fiber);
    if (fault && fault != FAULT_PAUSED)
        fault_raise(fault);
    return !fault;
}
