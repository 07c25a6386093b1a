/* One backward pass is enough. A loop goes round at most once for each element of a leaf before it calls the library,
 * which makes room, and the nursery's slack is ample for that. */
#include "tram/native/flow.h"

/* The most words allocated from this instruction to the next poll, given those `after` it.
 * A call that does not poll counts as a word at least, so that a bound on words is a bound on time. */
static size_t words_from(const Partition *partition, const Unit *unit, const Instruction *at, size_t after)
{
    const Unit *callee = instruction_calls(at) ? partition_callee(partition, at) : NULL;
    /* A call of itself may go to an inlined copy, which does not poll. What follows has a check of its own. */
    if (callee == unit && at->opcode == OP_CALL)
        return 1;
    if (callee)
        return callee->polls ? 0 : 1 + callee->words + after;
    /* The library makes room before it returns. */
    if (at->opcode == OP_PERFORM || at->opcode == OP_SEEK)
        return 0;
    /* There is no telling how much this takes. It never overruns the nursery, but should not be left to fill it. */
    if (at->opcode == OP_COMPUTE)
        return UNCHECKED_WORDS + 1 + after;
    return instruction_builds(at) ? node_words(at->count) + after : after;
}

Flow flow_of(const Partition *partition, const Unit *unit)
{
    const Routine *routine = unit->routine;
    size_t count = routine->length + 1, *allocates_from = NEW_ARRAY(size_t, count);
    Flow flow = {liveness_of(routine), NEW_ARRAY(size_t, count), .targeted = NEW_ARRAY(bool, count)};
    for (size_t index = routine->length; index-- > 0;) {
        const Instruction *at = &routine->code[index];
        size_t after = instruction_goes_on(at) ? allocates_from[index + 1] : 0;
        for (uint32_t i = 0; i < instruction_jumps(at); i++) {
            uint32_t to = instruction_jump(at, i);
            flow.targeted[to] = true;
            if (allocates_from[to] > after)
                after = allocates_from[to];
        }
        flow.allocates[index] = after;
        allocates_from[index] = words_from(partition, unit, at, after);
    }
    flow.entry_words = allocates_from[0];
    return flow;
}
