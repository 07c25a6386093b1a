/* Processes and stored tuples, as a run holds them.
 *
 * Invariant: no two processes share a suspension, nor does a process share one with a stored tuple. So a step that is
 * paused halfway, or a process that leaves for another rank, disturbs no other. */
#pragma once
#include "tram/machine/exchange.h"
#include "tram/machine/fiber.h"

/* Starts a block that holds terms past a safe point. To the heap it is a lasting node with two arguments. */
typedef struct {
    Term header;
    Term term, space;
    size_t noted; /* the heap's `young_moves` when it was last remembered */
} Holder;

static inline Holder holder_new(void)
{
    Holder holder = {0};
    memcpy(&holder.header, &(Node){.symbol = SYMBOL_UNDER_WAY, .size = 2}, sizeof holder.header);
    return holder;
}

/* The write barrier. It remembers a holder once between two collections, however often that is written. */
static inline void hold(Heap *heap, Holder *holder, Term term, Term space)
{
    holder->term = term;
    holder->space = space;
    if (holder->noted == heap->young_moves || !(heap_moves(heap, term) || heap_moves(heap, space)))
        return;
    holder->noted = heap->young_moves;
    PUSH(heap->remembered, (Node *)holder);
}

typedef enum {
    PROCESS_LIVE,
    PROCESS_PROXY, /* waits for a tuple in the place of a process on another rank */
    PROCESS_FORK,  /* reduces a part of a step for another rank */
    PROCESS_JOIN   /* takes the result of a fork that has left */
} ProcessKind;

/* Names a process that awaits an answer from another rank. The number 0 means that none does. */
typedef struct {
    Member member;
    uint32_t number;
} Ticket;

enum { PROCESS_FIRST = 0 };

typedef struct Process {
    /* What it has yet to reduce or, while it waits, `A ; P` or a binding form. The space gets it if it ends as a tuple.
     */
    Holder held;
    struct Process *next, *previous; /* in a ring: a queue of ready processes, or the waiters of a bucket */
    uint64_t number;
    uint64_t since;     /* the step at which it became ready, or its place among all waiters */
    double waits_since; /* only for a timeline */
    Fiber *fiber;       /* on which its step is paused, or NULL */
    Ticket client;      /* of a proxy or a fork */
    ProcessKind kind;
    int lightness; /* how many of its latest steps were short, roughly */
} Process;

/* The action of a process that is about to take one, or that waits. */
static inline Term process_action(const Process *process)
{
    return term_node(process->held.term)->arguments[0];
}

/* A ring is known by its oldest member, and is NULL if it is empty. */
static inline void ring_add(Process **ring, Process *process)
{
    Process *first = *ring ? *ring : process, *last = *ring ? first->previous : process;
    process->next = first;
    process->previous = last;
    last->next = first->previous = process;
    *ring = first;
}

static inline void ring_remove(Process **ring, Process *process)
{
    process->previous->next = process->next;
    process->next->previous = process->previous;
    if (*ring == process)
        *ring = process->next == process ? NULL : process->next;
    process->next = process->previous = NULL;
}

/* NULL after the youngest. */
static inline Process *ring_next(const Process *ring, const Process *process)
{
    return process->next == ring ? NULL : process->next;
}

typedef struct TupleEntry {
    Holder held; /* the tuple, and its space */
    uint32_t copies;
    bool is_lazy; /* the tuple holds a suspension, so whoever gets it gets a copy */
    struct {
        struct TupleEntry *next, *previous;
    } links[]; /* a ring for each index of its partition */
} TupleEntry;

typedef VECTOR(TupleEntry *) TupleEntries;
typedef VECTOR(Process *) Processes;
