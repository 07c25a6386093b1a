#include "strategy/strategy.h"

Strategy strategy_default(unsigned arity, const bool *needed, Step *room)
{
    size_t count = 0;
    for (unsigned i = 0; i < arity; i++)
        if (!needed || needed[i])
            room[count++] = (Step){.kind = STEP_ARGUMENT, .argument = i};
    room[count++] = (Step){.kind = STEP_TOP};
    if (count == arity + 1)
        return (Strategy){room, count};

    for (unsigned i = 0; i < arity; i++)
        if (!needed[i])
            room[count++] = (Step){.kind = STEP_ARGUMENT, .argument = i};
    room[count++] = (Step){.kind = STEP_TOP};
    return (Strategy){room, count};
}

void strategy_finish(Strategy *strategy)
{
    if (strategy_first_top(*strategy) == strategy->count)
        strategy->steps[strategy->count++] = (Step){.kind = STEP_TOP};
}

bool strategy_equal(Strategy left, Strategy right)
{
    if (left.count != right.count)
        return false;
    for (size_t i = 0; i < left.count; i++) {
        Step one = left.steps[i], other = right.steps[i];
        if (one.kind != other.kind || one.argument != other.argument || one.group != other.group)
            return false;
    }
    return true;
}

size_t strategy_first_top(Strategy strategy)
{
    size_t index = 0;
    while (index < strategy.count && strategy.steps[index].kind != STEP_TOP)
        index++;
    return index;
}

size_t strategy_group_end(Strategy strategy, size_t start)
{
    unsigned group = strategy.steps[start].group;
    size_t end = start + 1;
    while (group && end < strategy.count && strategy.steps[end].group == group)
        end++;
    return end;
}

static bool has_step(Strategy strategy, size_t end, StepKind kind, unsigned argument)
{
    for (size_t i = 0; i < end; i++)
        if (strategy.steps[i].kind == kind && strategy.steps[i].argument == argument)
            return true;
    return false;
}

bool strategy_reduces(Strategy strategy, size_t end, unsigned argument)
{
    return has_step(strategy, end, STEP_ARGUMENT, argument);
}

bool strategy_demands(Strategy strategy, unsigned argument)
{
    return has_step(strategy, strategy.count, STEP_ON_DEMAND, argument);
}
