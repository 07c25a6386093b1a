/* Trails: how a search that has spread reached each state, in about a byte a state.
 *
 * The states themselves stay with their owners, and are gone when the search ends. But each was first met as one of its
 * parent's successors, so the leader can make any again from the first. With `trans a => b`, `trans a => c` and
 * `trans c => d`, the trail says that state 3 is successor 0 of state 2, which is successor 1 of state 0.
 *
 * Invariant: no state has an earlier parent than the one before it has, as in any breadth-first search. */
#pragma once
#include "tram/program/mode.h"
#include "tram/search/plain.h"
#include "tram/search/space.h"

typedef struct {
    size_t parent; /* of its first state */
    uint32_t place;
} TrailBlock;

typedef struct Trail {
    const Module *module;
    Mode mode;
    Packer *packer;
    const uint8_t *start; /* packed */

    size_t count; /* of states, the first included */
    Records records;
    VECTOR(TrailBlock) blocks;
    size_t last_parent;
    uint8_t *end; /* of the last block */
} Trail;

/* Of all the states in the space, which must be packed. */
Trail *trail_of(Machine *machine, Space *space);
/* The leader calls this for every state. To pass an Origin would copy it through memory, which stalls the processor. */
void trail_add(Trail *trail, size_t parent, uint32_t ordinal);
/* It names no transition. */
Origin trail_origin(const Trail *trail, size_t state);
/* The steps to some of its states, as bytes. Reading adds those that follow the trail's last. */
void trail_write(const Trail *trail, size_t first, size_t end, Bytes *output);
void trail_read(Trail *trail, Bytes bytes);
/* It enters the search's module, and takes the transitions again. No steps if there is no such state. */
Path trail_path(const Trail *trail, Machine *machine, size_t state);
