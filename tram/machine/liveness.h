/* Liveness: for each instruction of a routine, the registers that are read after it, less those that it writes. */
#pragma once
#include "tram/machine/code.h"

typedef struct Liveness {
    size_t words; /* in a set of registers */
    uint64_t sets[];
} Liveness;

const Liveness *liveness_of(const Routine *routine);

static inline bool is_live(const Liveness *liveness, size_t instruction, Register holder)
{
    return liveness->sets[instruction * liveness->words + holder / 64] >> holder % 64 & 1;
}
