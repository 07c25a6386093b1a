/* A plan's routines, cut along the call graph into pieces that are built and loaded one at a time.
 *
 * Invariant: the pieces and the addresses depend only on the plan, never on timing,
 * so the next run finds the same pieces in the cache. Routines that call one
 * another are in one piece, so that their tail calls stay tail calls. */
#pragma once
#include "tram/machine/state.h"
#include "tram/native/cache.h"

typedef struct Piece Piece;

typedef struct {
    Routine *routine;
    const Piece *piece; /* NULL if it is too large to be worth building */
    /* The index of its addresses: its native function, the routine, and one for each instruction. */
    unsigned slot;
    bool leaf;    /* it reaches no safe point */
    bool polls;   /* its entry is one */
    size_t words; /* that it allocates at most, from its entry to the next poll */

    /* The rest is for finding cycles. */
    unsigned order;
    bool visited, closes_cycle, measured;
} Unit;

enum { UNIT_FUNCTION, UNIT_ROUTINE, UNIT_INSTRUCTIONS };

typedef enum { PIECE_UNSEEN, PIECE_ABSENT, PIECE_BUILDING, PIECE_DONE } PieceState;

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
} Partition;

/* Sets the plan's addresses. */
Partition *partition_of(Plan *plan);

static inline Unit *partition_callee(const Partition *partition, const Instruction *call)
{
    return map_get(&partition->units, partition->plan->routines[call->symbol->id]);
}

/* A leaf of another piece may still be in the interpreter, where every entry is a safe point. */
static inline bool unit_calls_leaf(const Unit *caller, const Unit *callee)
{
    return callee->leaf && callee->piece == caller->piece;
}

/* In polls.c. The units call one another, or there is only one. Each comes after its callees, bar those that close a
 * cycle. */
void measure_cycle(const Partition *partition, Unit *const *units, size_t count);
/* In generate.c. The source defines `tram_exports`: for each unit, its entry and then its function. */
void generate_piece(const Partition *partition, const Piece *piece, Text *source);
/* In runtime.c. Fills in the addresses below ADDRESS_FIRST_FREE. */
void runtime_addresses(void **addresses, const Signature *signature);
