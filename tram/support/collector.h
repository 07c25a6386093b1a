/* The one process-wide thing: Boehm's collector, the stacks that it must scan, and the way out when one is full.
 *
 * An engine does all its work on a Stack of its own, a large mapping sized from
 * its memory limit. A recursive function calls stack_check, so depth is bounded
 * by memory and running out is a fault, not a crash. */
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
    FAULT_RESTART, /* the machine's own: a reduction is to begin again under another plan */
    FAULT_PAUSED   /* never raised: see stack_pause */
} Fault;

/* Words from `base` up to `*top` that the collector must treat as roots. */
typedef struct RootRange {
    void *base;
    void *const *top;
    struct RootRange *next;
} RootRange;

typedef struct Stack Stack;

/* Decides whether work may go on, and raises a fault if not. `scratch` is what it is about to take from malloc. */
typedef struct {
    void *context;
    void (*check)(void *context, size_t scratch);
} Sentry;

/* May be called any number of times. The heap grows to at most the largest `heap_limit` given. */
void collector_start(size_t heap_limit);
void collector_add_roots(RootRange *range);
/* Changes both ends at once, for another thread may collect between the two. */
void collector_move_roots(RootRange *range, void *base, void *top);
void collector_remove_roots(RootRange *range);
/* Since the process began. */
size_t collector_collections(void);

/* Address space that costs memory only where it is touched. NULL if there is none. */
void *reserve_pages(size_t size);
/* Gives the memory back, and keeps the addresses. */
void discard_pages(void *pages, size_t size);
void release_pages(void *pages, size_t size);

Stack *stack_new(size_t size);
/* With the size and the sentry of the current one. */
Stack *stack_new_alike(void);
void stack_free(Stack *stack);
/* Runs `body` on `stack`, and returns the fault that ended it, if any. */
Fault stack_run(Stack *stack, void (*body)(void *), void *argument);
/* Leaves the current stack as it is: the call that ran it returns FAULT_PAUSED. */
void stack_pause(void);
/* Goes on from the pause, and returns as stack_run does. */
Fault stack_resume(Stack *stack);
/* Raises FAULT_DEPTH unless several megabytes of the current stack are left. Now and then it asks the sentry. */
void stack_check(void);
void stack_post_sentry(Stack *stack, Sentry sentry);
/* Asks the current stack's sentry, if it has one. */
void sentry_check(size_t scratch);

/* Runs `body` where it is, and returns the fault that ended it, if any. Only inside stack_run. */
Fault fault_catch(void (*body)(void *), void *argument);
/* Native code has no cheaper way to fail than to be abandoned, so this jumps to the nearest fault_catch. */
_Noreturn void fault_raise(Fault fault);
