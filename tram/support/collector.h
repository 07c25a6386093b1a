/* The one process-wide thing: Boehm's collector, the stacks that it must scan, and the way out when one is full.
 *
 * An engine does all its work on a Stack of its own, a large mapping sized from
 * its memory limit. A recursive function calls stack_check, so depth is bounded
 * by memory and running out is a fault, not a crash.
 *
 * The collector knows a thread only while it is on a Stack: it neither pauses nor scans one that is elsewhere. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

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

/* Words from `base` up to `*top` that the collector must treat as roots. */
typedef struct RootRange {
    void *base;
    void *const *top;
    const Stack *owner; /* whose memory they count towards; the current one unless it is given */
    struct RootRange *next;
} RootRange;

/* Decides whether work may go on, and raises a fault if not. `scratch` is what it is about to take from malloc. */
typedef struct {
    void *context;
    void (*check)(void *context, size_t scratch);
} LimitCheck;

/* May be called any number of times, on any thread. The heap grows to at most the sum of the shares. */
void collector_start(size_t share);
/* Gives a share back. */
void collector_stop(size_t share);
/* Raises FAULT_MEMORY if the current stack's roots hold more than `share`. Zero `next_census` at first. */
void collector_check_share(size_t share, size_t *next_census);
/* Only inside stack_run. */
void collector_collect(void);
/* Returns when no collection is under way. */
void collector_wait(void);
void collector_add_roots(RootRange *range);
/* Changes both ends at once, for another thread may collect between the two. */
void collector_move_roots(RootRange *range, void *base, void *top);
void collector_remove_roots(RootRange *range);
/* Since the process began. */
size_t collector_collections(void);

Stack *stack_new(size_t size);
/* With the size and the limit check of the current one. */
Stack *stack_new_alike(void);
void stack_free(Stack *stack);
/* Runs `body` on `stack`, which must not be suspended, and returns the fault that ended it, if any. */
Fault stack_run(Stack *stack, void (*body)(void *), void *argument);
/* Whether the work on it is waiting for work on another. */
bool stack_is_suspended(const Stack *stack);
/* The ranges that the current stack owns, or else all the others. Call it with the collector's lock. */
void stack_visit_roots(bool own, void (*see)(void *context, void *const *start, void *const *end), void *context);
/* Leaves the current stack as it is: the call that ran it returns FAULT_PAUSED. */
void stack_pause(void);
/* Goes on from the pause, and returns as stack_run does. */
Fault stack_resume(Stack *stack);
/* Raises FAULT_DEPTH unless several megabytes of the current stack are left. Now and then it checks the limits. */
void stack_check(void);
void stack_set_limit_check(Stack *stack, LimitCheck limits);
/* Asks the current stack's limit check, if it has one. */
void check_limits(size_t scratch);

/* Runs `body` where it is, and returns the fault that ended it, if any. Only inside stack_run. */
Fault fault_catch(void (*body)(void *), void *argument);
/* Native code has no cheaper way to fail than to be abandoned, so this jumps to the nearest fault_catch. */
_Noreturn void fault_raise(Fault fault);
