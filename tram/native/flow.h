/* What lies ahead of each instruction of a routine: the registers still to be read, and allocation. */
#pragma once
#include "tram/native/library.h"

typedef struct {
    size_t words;    /* in a set of registers */
    uint64_t *live;  /* for each instruction, the set that is read after it, less what it writes */
    bool *allocates; /* for each instruction: a node may be made after it and before the next poll */
    bool *targeted;  /* for each instruction: something jumps to it */
} Flow;

Flow flow_of(const Library *library, const Unit *unit);

static inline bool flow_is_live(const Flow *flow, size_t instruction, Register holder)
{
    return flow->live[instruction * flow->words + holder / 64] >> holder % 64 & 1;
}
