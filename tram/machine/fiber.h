/* Fibers: stacks on which work can pause while the machine does something else. */
#pragma once
#include "tram/machine/machine.h"

typedef struct Fiber Fiber;

/* NULL if there is no address space for one. */
Fiber *fiber_new(Machine *machine);
/* Begins `body`, or with NULL goes on from its stack_pause. Returns whether it has ended. Not from a fiber. */
bool fiber_run(Machine *machine, Fiber *fiber, void (*body)(void *), void *argument);
/* Frees all of the machine's, with whatever has paused on them. */
void fibers_free(Machine *machine);
