/* What lies ahead of each instruction of a routine: the registers still to be read, and allocation. */
#pragma once
#include "tram/machine/liveness.h"
#include "tram/native/partition.h"

/* A routine that allocates more than this checks the nursery itself, and does not wait for the next poll. */
enum { UNCHECKED_WORDS = NURSERY_SLACK_WORDS / QUANTUM / 2 };

typedef struct {
    const Liveness *liveness;
    size_t *allocates;  /* for each instruction, the most words after it and before the next poll */
    bool *targeted;     /* for each instruction: something jumps to it */
    size_t entry_words; /* the same as `allocates`, for the routine's entry */
} Flow;

static inline bool instruction_builds(const Instruction *at)
{
    return at->opcode == OP_BUILD || (at->opcode == OP_SHORTCUT && at->flags);
}

Flow flow_of(const Partition *partition, const Unit *unit);
