/* Every jump goes forward, so one backward pass is enough. */
#include "tram/native/flow.h"

/* A call that does not poll counts as a word at least, so that a bound on words is a bound on time. */
static size_t words_from(const Partition *partition, const Unit *unit, const Instruction *at, size_t after)
{
    const Unit *callee = instruction_calls(at) ? partition_callee(partition, at) : NULL;
    /* A routine may call a copy of itself, which does not poll. */
    if (callee == unit && at->opcode == OP_CALL)
        return 1;
    if (callee)
        return callee->polls ? 0 : 1 + callee->words + after;
    return at->opcode == OP_PERFORM ? 0 : after + (instruction_builds(at) ? node_words(at->count) : 0);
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
