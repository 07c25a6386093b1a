/* A plan's routines, cut along the call graph into pieces that are built and loaded one at a time.
 *
 * Invariant: the pieces and the table of addresses depend only on the plan and its filters, never on timing, so the
 * next run finds the same pieces in the cache. A cycle of tail calls is wholly in one piece, or wholly left to the
 * interpreter, since a call from native code to the interpreter keeps a C frame. */
#pragma once
#include "tram/machine/state.h"
#include "tram/native/addresses.h"
#include "tram/native/cache.h"

typedef struct Piece Piece;

/* A routine, as native code sees it. */
typedef struct {
    Routine *routine;
    const Piece *piece;     /* NULL if it is left to the interpreter */
    unsigned first_address; /* where its part of the table of addresses starts */
    bool leaf;              /* it reaches no safe point */
    bool polls;             /* its entry is one */
    size_t words;           /* that it allocates at most, from its entry to the next poll */

    /* The rest is for finding cycles. */
    unsigned order;      /* in which the search came to it */
    bool visited;        /* the search has returned from it */
    bool closes_cycle;   /* it was called while the search was still within it */
    bool measured;       /* its component is complete, and the fields above are set */
    unsigned tail_order; /* the same as `order`, from 1, for the search along tail calls */
    bool placed;         /* in its piece, or in none */
} Unit;

/* A unit's addresses: its function under each convention, its routine, and one for each instruction. */
enum { UNIT_FUNCTIONS, UNIT_ROUTINE = UNIT_FUNCTIONS + CONVENTION_COUNT, UNIT_INSTRUCTIONS };

typedef enum {
    PIECE_UNSEEN, /* not yet looked up */
    PIECE_ABSENT, /* from the cache */
    PIECE_BUILDING,
    PIECE_DONE /* loaded, or given up */
} PieceState;

struct Piece {
    VECTOR(Unit *) units; /* callees first */
    size_t size;
    PieceState state;
    Text source;
    CacheKey key;
};

typedef struct Partition {
    Plan *plan;
    Map units; /* Routine to Unit */
    VECTOR(Piece *) pieces;
    size_t unfinished;
    unsigned address_count;
} Partition;

/* Sets the plan's addresses. */
Partition *partition_of(Plan *plan);
/* Gives a routine that was compiled later a piece of its own, so that the others are the same with or without it. */
void partition_add(Partition *partition, Routine *routine);

static inline Unit *partition_callee(const Partition *partition, const Instruction *call)
{
    return map_get(&partition->units, partition->plan->routines[call->symbol->id]);
}

/* A leaf of another piece may still be in the interpreter, where every entry is a safe point. */
static inline bool unit_calls_leaf(const Unit *caller, const Unit *callee)
{
    return callee->leaf && callee->piece == caller->piece;
}

/* In polls.c. The units are a component. Each comes after its callees, except those that close a cycle. */
void place_polls(const Partition *partition, Unit *const *units, size_t count);
/* In generate.c. The source defines `tram_exports`: its convention, its entry, and each unit's function. */
void generate_piece(const Partition *partition, const Piece *piece, Text *source);
/* In runtime.c. Fills in the addresses below ADDRESS_FIRST_FREE. */
void runtime_addresses(void **addresses, const Signature *signature);
