/* Every jump goes forward, so one backward pass is enough. */
#include "tram/native/flow.h"

typedef struct {
    Flow flow;
    uint64_t *live_before;
    size_t *allocates_from;
} Pass;

static void flow_into(Pass *pass, size_t from, size_t to)
{
    size_t words = pass->flow.words;
    for (size_t word = 0; word < words; word++)
        pass->flow.live[from * words + word] |= pass->live_before[to * words + word];
    if (pass->allocates_from[to] > pass->flow.allocates[from])
        pass->flow.allocates[from] = pass->allocates_from[to];
}

static void jump_into(Pass *pass, size_t from, size_t to)
{
    flow_into(pass, from, to);
    pass->flow.targeted[to] = true;
}

/* A call that does not poll counts as a word at least, so that a bound on words is a bound on time. */
static size_t words_from(const Library *library, const Unit *unit, const Instruction *at, size_t after)
{
    const Unit *callee = instruction_calls(at) ? library_callee(library, at) : NULL;
    /* A routine may call a copy of itself, which does not poll. */
    if (callee == unit && at->opcode == OP_CALL)
        return 1;
    if (callee)
        return callee->polls ? 0 : 1 + callee->words + after;
    return at->opcode == OP_PERFORM ? 0 : after + (instruction_builds(at) ? node_words(at->count) : 0);
}

Flow flow_of(const Library *library, const Unit *unit)
{
    const Routine *routine = unit->routine;
    size_t words = routine->registers / 64 + 1, count = routine->length + 1;
    Pass pass = {
        {words, NEW_ARRAY(uint64_t, count * words), NEW_ARRAY(size_t, count), .targeted = NEW_ARRAY(bool, count)},
        NEW_ARRAY(uint64_t, count * words),
        NEW_ARRAY(size_t, count)};
    for (size_t index = routine->length; index-- > 0;) {
        const Instruction *at = &routine->code[index];
        if (at->opcode < OP_SWITCH)
            flow_into(&pass, index, index + 1);
        if (at->opcode >= OP_JOIN && at->opcode <= OP_JUMP)
            jump_into(&pass, index, at->jump);
        for (uint32_t i = 0; at->opcode == OP_SWITCH && i < at->width; i++)
            jump_into(&pass, index, at->cases[i].jump);

        uint64_t *after = pass.flow.live + index * words, *before = pass.live_before + index * words;
        for (Register holder = at->target; holder < at->target + instruction_writes(at); holder++)
            after[holder / 64] &= ~((uint64_t)1 << holder % 64);
        memcpy(before, after, words * sizeof *after);
        for (uint32_t i = 0; i < at->count; i++)
            before[at->operands[i] / 64] |= (uint64_t)1 << at->operands[i] % 64;

        pass.allocates_from[index] = words_from(library, unit, at, pass.flow.allocates[index]);
    }
    pass.flow.entry_words = pass.allocates_from[0];
    return pass.flow;
}
