/* A step `-n` counts only for the tries after it, so in `(0 -1 0)` the first try has rules that demand nothing. */
#include "tram/machine/compiler.h"

bool demands_late(Strategy strategy)
{
    for (size_t i = strategy_first_top(strategy); i < strategy.count; i++)
        if (strategy.steps[i].kind == STEP_ON_DEMAND)
            return true;
    return false;
}

static const Rule *rule_after(const Rule *rule, Strategy done)
{
    CompiledPattern *compiled = duplicate(rule->compiled_left, sizeof *compiled);
    compiled->arguments = NEW_ARRAY(CompiledPattern *, compiled->count);
    for (unsigned i = 0; i < compiled->count; i++) {
        compiled->arguments[i] = duplicate(rule->compiled_left->arguments[i], sizeof *compiled);
        compiled->arguments[i]->on_demand &= strategy_demands(done, i);
    }
    Rule *copy = duplicate(rule, sizeof *rule);
    copy->compiled_left = compiled;
    return copy;
}

const Operator *operator_after(const Operator *callee, Strategy done)
{
    Operator *copy = duplicate(callee, sizeof *callee);
    copy->rules = (Rules){0};
    EACH (rule, callee->rules)
        PUSH(copy->rules, rule_after(rule, done));
    return copy;
}
