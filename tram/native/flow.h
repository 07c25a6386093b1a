/* What lies ahead of each instruction of a routine: the registers still to be read, and allocation. */
#pragma once
#include "tram/native/library.h"

typedef struct {
    size_t words;       /* in a set of registers */
    uint64_t *live;     /* for each instruction, the set that is read after it, less what it writes */
    size_t *allocates;  /* for each instruction, the most words after it and before the next poll */
    bool *targeted;     /* for each instruction: something jumps to it */
    size_t entry_words; /* the same as `allocates`, for the routine's entry */
} Flow;

static inline bool instruction_builds(const Instruction *at)
{
    return at->opcode == OP_BUILD || (at->opcode == OP_SHORTCUT && at->flags);
}

/* How many registers, from its target on. */
static inline uint32_t instruction_writes(const Instruction *at)
{
    return at->opcode == OP_UNPACK ? at->width : at->opcode <= OP_PERFORM;
}

Flow flow_of(const Library *library, const Unit *unit);

static inline bool flow_is_live(const Flow *flow, size_t instruction, Register holder)
{
    return flow->live[instruction * flow->words + holder / 64] >> holder % 64 & 1;
}
