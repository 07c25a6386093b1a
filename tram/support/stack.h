/* The C stacks that engines work on, and faults, which are the way out of work that cannot go on.
 *
 * An engine does all its work on a Stack of its own, a large mapping sized from its memory limit. A recursive function
 * calls stack_check, so depth is bounded by memory and running out is a fault, not a crash.
 *
 * Invariant: a thread is registered with the collector while it is on a Stack, and is left as it was found. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Why work was abandoned. A fault is an exception: fault_raise jumps to the nearest fault_catch. */
typedef enum {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_DEPTH,
    FAULT_CANCELLED,
    FAULT_REWRITES,
    FAULT_TIME,
    FAULT_REPORTED, /* an error that has been reported already */
    FAULT_ENOUGH,   /* whoever began the work wants no more of it */
    FAULT_RESTART,  /* the machine's own: a reduction is to begin again under another plan */
    FAULT_PAUSED    /* never raised: see stack_pause */
} Fault;

typedef struct Stack Stack;

/* Decides whether work may go on, and raises a fault if not. `scratch` is what it is about to take from malloc. */
typedef struct {
    void *context;
    void (*check)(void *context, size_t scratch);
} LimitCheck;

/* How much of the collector's heap the work on a stack may hold. See census.c. */
typedef struct {
    size_t bytes;       /* 0 for no limit */
    size_t next_census; /* is due when the process has allocated this much in all */
} HeapShare;

Stack *stack_new(size_t size);
/* With the size, the limit check and the owner of the current one. */
Stack *stack_new_alike(void);
void stack_free(Stack *stack);
void stack_set_limit_check(Stack *stack, LimitCheck limits);
void stack_set_heap_share(Stack *stack, size_t bytes);

/* Runs `body` on `stack`, which must not be suspended, and returns the fault that ended it, if any. */
Fault stack_run(Stack *stack, void (*body)(void *), void *argument);
/* Leaves the current stack as it is: the call that ran it returns FAULT_PAUSED. */
void stack_pause(void);
/* Goes on from the pause, and returns as stack_run does. */
Fault stack_resume(Stack *stack);
/* Whether the work on it is waiting for work on another. */
bool stack_is_suspended(const Stack *stack);
bool stack_runs_on_another_thread(const Stack *stack);
/* The stack that stands for the current engine: the current one, or the one that it was made alike. NULL if none. */
const Stack *stack_owner(void);

/* Raises FAULT_DEPTH unless several megabytes of the current stack are left. Now and then it checks the limits. */
void stack_check(void);

/* The rest may be called only inside stack_run. */

/* Runs the current stack's limit check, if it has one. */
void check_limits(size_t scratch);
/* The end of the current stack at which its oldest frame lies. */
void *stack_bottom(void);
/* The owner's. */
HeapShare *stack_heap_share(void);

/* Runs `body` where it is, and returns the fault that ended it, if any. */
Fault fault_catch(void (*body)(void *), void *argument);
/* Native code has no cheaper way to fail than to be abandoned, so this jumps to the nearest fault_catch. */
_Noreturn void fault_raise(Fault fault);
