/* Every jump goes forward, so one backward pass is enough. */
#include "tram/machine/liveness.h"

const Liveness *liveness_of(const Routine *routine)
{
    size_t words = routine->registers / 64 + 1, size = words * (routine->length + 1);
    Liveness *liveness = allocate(sizeof(Liveness) + size * sizeof(uint64_t));
    liveness->words = words;
    uint64_t *live_before = NEW_ARRAY(uint64_t, size);
    for (uint32_t index = routine->length; index-- > 0;) {
        const Instruction *at = &routine->code[index];
        uint64_t *after = liveness->sets + index * words, *before = live_before + index * words;
        if (instruction_goes_on(at))
            memcpy(after, before + words, words * sizeof *after);
        for (uint32_t i = 0; i < instruction_jumps(at); i++)
            for (size_t word = 0; word < words; word++)
                after[word] |= live_before[instruction_jump(at, i) * words + word];

        for (Register holder = at->target; holder < at->target + instruction_writes(at); holder++)
            after[holder / 64] &= ~((uint64_t)1 << holder % 64);
        memcpy(before, after, words * sizeof *after);
        for (uint32_t i = 0; i < at->count; i++)
            before[at->operands[i] / 64] |= (uint64_t)1 << at->operands[i] % 64;
    }
    return liveness;
}
