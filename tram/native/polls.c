/* Decides which native functions poll, and which are leaves.
 *
 * Invariant: every cycle of calls has a function that polls, unless it is a
 * loop that only walks down its arguments. Between two polls, a function makes
 * a bounded number of calls to those that do not. */
#include "tram/native/flow.h"

enum { UNPOLLED_WORDS_LIMIT = 64, NO_ARGUMENT = ARITY_LIMIT };

/* What a register holds: an argument of the routine, or a part of one. */
typedef struct {
    unsigned argument;
    bool proper;
} Origin;

/* Whether the call takes its operands from different arguments, and at least one from deeper down. */
static bool descends(const Instruction *call, const Origin *origins)
{
    bool used[NO_ARGUMENT + 1] = {[NO_ARGUMENT] = true}, deeper = false;
    for (uint32_t i = 0; i < call->count; i++) {
        Origin origin = origins[call->operands[i]];
        if (used[origin.argument])
            return false;
        used[origin.argument] = true;
        deeper |= origin.proper;
    }
    return deeper;
}

/* A register that is read was last written by the nearest instruction above that writes it, or by several moves. */
static void trace_origins(const Instruction *at, Origin *origins)
{
    Origin origin = {NO_ARGUMENT, false};
    if (at->opcode == OP_UNPACK || at->opcode == OP_FOLLOW)
        origin = (Origin){origins[at->a].argument, origins[at->a].proper || at->opcode == OP_UNPACK};
    for (uint32_t i = 0; i < instruction_writes(at); i++)
        origins[at->target + i] = origin;
}

/* Whether every path from the instruction returns at once. */
static bool only_returns(const Instruction *at)
{
    while (at->opcode == OP_BUILD || at->opcode == OP_CONSTANT || at->opcode == OP_REFUND)
        at++;
    return at->opcode == OP_RETURN;
}

/* The units of its cycle have yet to be measured. In a loop, nothing is allocated but on the way out. */
static bool is_leaf(const Partition *partition, const Unit *unit, bool loop)
{
    const Routine *routine = unit->routine;
    Origin *origins = allocate_bytes((routine->registers + 1) * sizeof(Origin));
    for (unsigned i = 0; i < routine->arity; i++)
        origins[i] = (Origin){i, false};
    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++) {
        const Unit *callee = instruction_calls(at) ? partition_callee(partition, at) : NULL;
        if (callee && !(callee->measured ? unit_calls_leaf(unit, callee) : descends(at, origins)))
            return false;
        if (at->opcode == OP_FORCE || at->opcode == OP_PERFORM || (at->opcode == OP_SHORTCUT && !at->flags))
            return false;
        if (loop && (at->opcode == OP_CALL || (instruction_builds(at) && !only_returns(at))))
            return false;
        trace_origins(at, origins);
    }
    return unit->piece;
}

static bool measure_leaves(const Partition *partition, Unit *const *units, size_t count)
{
    size_t words = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_leaf(partition, units[i], units[count - 1]->closes_cycle))
            return false;
        size_t own = flow_of(partition, units[i]).entry_words;
        words = own > words ? own : words;
    }
    for (size_t i = 0; i < count; i++) {
        units[i]->leaf = words <= UNPOLLED_WORDS_LIMIT;
        units[i]->words = words;
    }
    return words <= UNPOLLED_WORDS_LIMIT;
}

void measure_cycle(const Partition *partition, Unit *const *units, size_t count)
{
    bool leaves = measure_leaves(partition, units, count);
    for (size_t i = 0; !leaves && i < count; i++)
        units[i]->polls = units[i]->closes_cycle || !units[i]->piece;
    for (size_t i = 0; i < count; i++) {
        if (!leaves && units[i]->piece)
            units[i]->words = flow_of(partition, units[i]).entry_words;
        units[i]->polls |= units[i]->words > UNPOLLED_WORDS_LIMIT;
        units[i]->measured = true;
    }
}
