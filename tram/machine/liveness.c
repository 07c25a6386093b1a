/* Liveness, by the usual backward pass. A jump back needs what a later pass finds, so it goes on until nothing changes.
 */
#include "tram/machine/liveness.h"

/* Returns whether the set that is live before the instruction has grown. */
static bool pass_over(const Routine *routine, uint32_t index, Liveness *liveness, uint64_t *live_before)
{
    const Instruction *at = &routine->code[index];
    size_t words = liveness->words;
    uint64_t *after = liveness->sets + index * words, *before = live_before + index * words;
    if (instruction_goes_on(at))
        memcpy(after, before + words, words * sizeof *after);
    for (uint32_t i = 0; i < instruction_jumps(at); i++)
        for (size_t word = 0; word < words; word++)
            after[word] |= live_before[instruction_jump(at, i) * words + word];
    for (Register holder = at->target; holder < at->target + instruction_writes(at); holder++)
        after[holder / 64] &= ~((uint64_t)1 << holder % 64);

    bool grown = false;
    for (size_t word = 0; word < words; word++) {
        grown |= (after[word] & ~before[word]) != 0;
        before[word] |= after[word];
    }
    for (uint32_t i = 0; i < at->count; i++) {
        uint64_t *word = &before[at->operands[i] / 64], bit = (uint64_t)1 << at->operands[i] % 64;
        grown |= !(*word & bit);
        *word |= bit;
    }
    return grown;
}

const Liveness *liveness_of(const Routine *routine)
{
    size_t words = routine->registers / 64 + 1, size = words * (routine->length + 1);
    Liveness *liveness = allocate(sizeof(Liveness) + size * sizeof(uint64_t));
    liveness->words = words;
    uint64_t *live_before = NEW_ARRAY(uint64_t, size);
    for (bool again = true; again;) {
        bool grown = false, loops = false;
        for (uint32_t index = routine->length; index-- > 0;) {
            const Instruction *at = &routine->code[index];
            grown |= pass_over(routine, index, liveness, live_before);
            loops |= instruction_jumps(at) && at->jump <= index;
        }
        again = grown && loops;
    }
    return liveness;
}
