/* Decides which native functions poll, and which are leaves.
 *
 * A poll is a safe point at a function's entry, which is taken when the fuel has run out. Every entry spends fuel, but
 * only some look at it:
 *
 *   - On a cycle of calls, the function that the search for components came back to polls. If even and odd call each
 *     other, even polls and odd does not.
 *   - A function polls if it might otherwise allocate more than a few words before the next poll. So a quantum of steps
 *     fits in the slack after the nursery, and most allocation needs no check.
 *   - A leaf reaches no safe point at all, so its callers need not push their registers. A loop may be a leaf if it
 *     only walks down its arguments, as `eq less(s(M), s(N)) = less(M, N)` does, since it ends within their size.
 *
 * Feeley, "Polling efficiently on stock hardware", FPCA 1993, describes the trade between polls and latency.
 *
 * Invariant: every cycle of calls has a function that polls, unless it is such a loop. Between two polls, a function
 * makes a bounded number of calls to those that do not. */
#include "tram/native/flow.h"

#include <assert.h>

enum { UNPOLLED_WORDS_LIMIT = 64, NO_ARGUMENT = ARITY_LIMIT };

/* What a register holds: an argument of the routine, or a part of one. */
typedef struct {
    unsigned argument;
    bool proper; /* a part, and not the whole */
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

/* Going through the code in order is enough. Where branches join, the register is written by moves, which give it no
 * origin. Any other read sees the nearest write above it. */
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

/* A call within its own component, which is not measured yet, must descend. If that component is a `loop`, the unit may
 * make only tail calls, and may allocate only just before it returns. */
static bool is_leaf(const Partition *partition, const Unit *unit, bool loop)
{
    const Routine *routine = unit->routine;
    Origin *origins = allocate_bytes((routine->registers + 1) * sizeof(Origin));
    for (unsigned i = 0; i < routine->arity; i++)
        origins[i] = (Origin){i, false};
    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++) {
        const Unit *callee = instruction_calls(at) ? partition_callee(partition, at) : NULL;
        if (callee && callee->measured && !unit_calls_leaf(unit, callee))
            return false;
        if (callee && !callee->measured && !descends(at, origins))
            return false;
        if (at->opcode == OP_FORCE || at->opcode == OP_PERFORM || at->opcode == OP_SEEK ||
            (at->opcode == OP_SHORTCUT && !at->flags))
            return false;
        if (loop && (at->opcode == OP_CALL || (instruction_builds(at) && !only_returns(at))))
            return false;
        trace_origins(at, origins);
    }
    return unit->piece;
}

/* Makes all the units leaves, or none. Returns which. */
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

void place_polls(const Partition *partition, Unit *const *units, size_t count)
{
    bool leaves = measure_leaves(partition, units, count);
    for (size_t i = 0; !leaves && i < count; i++)
        units[i]->polls = units[i]->closes_cycle || !units[i]->piece;
    for (size_t i = 0; i < count; i++) {
        if (!leaves && units[i]->piece)
            units[i]->words = flow_of(partition, units[i]).entry_words;
        units[i]->polls |= units[i]->words > UNPOLLED_WORDS_LIMIT;
        assert(!(units[i]->leaf && units[i]->polls));
        units[i]->measured = true;
    }
}
