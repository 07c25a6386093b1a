/* The one process-wide thing: Boehm's collector, and the roots that engines give it.
 *
 * If nothing else in the process uses libgc, tram tunes the collector for itself, and caps its heap at the sum of the
 * engines' shares. Otherwise tram is a guest: it leaves the host's settings alone, and holds each engine to its share
 * by counting what that engine reaches (census.c).
 *
 * Invariant: a collection may stop an engine on another thread at any instruction, and still finds all that it holds.
 */
#pragma once
#include "tram/support/stack.h"

/* Words from `base` up to `*top` that the collector must treat as roots.
 *
 * Fast code writes past the top and stores the new top later, or keeps that in a register. Such a range has a
 * `capacity`, and lies in memory that began as zeros. While its owner runs on another thread, the collector also scans
 * its overrun: the words from the top up to the first long run of zeros. */
typedef struct RootRange {
    void *base;
    void *const *top;
    const Stack *owner; /* whose memory they count towards; stack_owner() unless it is given */
    size_t capacity;    /* in bytes from the base, or 0 if nothing that is in use ever lies past the top */
    bool overrun_scanned;
    struct RootRange *next;
} RootRange;

typedef enum { BLOCK_POINTERS, BLOCK_BYTES, BLOCK_FOREIGN } BlockKind;

/* May be called any number of times, on any thread. `share` is what one more engine may hold, in bytes. */
void collector_start(size_t share);
/* Before the first collector_start: makes the collector resume threads with a real-time signal in place of SIGXCPU. */
void collector_leave_sigxcpu(void);
/* Gives a share back. */
void collector_stop(size_t share);
bool collector_is_guest(void);
/* Only inside stack_run. */
void collector_collect(void);
/* For a process that has no engine just now, and will make more: gives a heap that has grown back to the system. */
void collector_shrink(void);
/* Returns when no collection is under way. */
void collector_wait(void);
/* Since the process began. */
size_t collector_collections(void);

/* Both raise FAULT_MEMORY if there is no room. A block of pointers is zeroed. */
void *collector_allocate(size_t size, BlockKind kind);
/* Blocks of pointers, chained through their first words. `size` is a small multiple of 16. */
void *collector_allocate_many(size_t size);
/* Of the block that starts at `block`, with its size. It is foreign if the host allocated it. */
BlockKind collector_block_kind(const void *block, size_t *size);

void collector_add_roots(RootRange *range);
void collector_remove_roots(RootRange *range);
/* These two change all the ends at once, for another thread may collect between two stores. */
void collector_move_roots(RootRange *range, void *base, void *top);
void collector_swap_roots(RootRange *one, RootRange *other);
/* Zeroes the overrun if it has been scanned, so that stale words there keep nothing alive. None may be in use. */
void collector_clear_overrun(RootRange *range);
/* The newest range. Follow the list only with the collector's lock. */
const RootRange *collector_roots(void);

/* In census.c. Raises FAULT_MEMORY if the current engine holds more than its share, or would with `wanted` bytes more.
 */
void collector_check_share(size_t wanted);
/* In clients.c. Whether the program, or a library that is loaded, calls libgc for itself. */
bool collector_has_other_clients(void);
