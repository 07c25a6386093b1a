/* Strictness: finds the lazy arguments that an operator is certain to reduce, and the operators that recurse.
 *
 * Each starts from the boldest claim and gives up what a rule refutes. That is
 * sound: a claim that only a loop supports is about a call that never returns. */
#include "tram/program/survey.h"

/* Whether reducing the pattern is certain to reduce the variable. */
static bool reduces(const Plan *plan, const Pattern *pattern, unsigned slot)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return pattern->kind == PATTERN_VARIABLE && pattern->slot == slot;
    stack_check();
    Strategy eager = plan_eager_steps(plan, pattern->symbol);
    for (size_t i = 0; i < eager.count; i++)
        if (reduces(plan, pattern->arguments[eager.steps[i].argument], slot))
            return true;
    const Operator *callee = plan_operator(plan, pattern->symbol);
    return callee->inlined && operator_has_role(callee, ROLE_IF) && plan_decides(plan, pattern->arguments[0]) &&
           reduces(plan, pattern->arguments[1], slot) && reduces(plan, pattern->arguments[2], slot);
}

/* In a plan that is not observant, a variable in a lazy place takes anything. */
static bool always_matches(const Plan *plan, const Rule *rule)
{
    for (unsigned i = 0; i < rule->left->count; i++) {
        const Pattern *argument = rule->left->arguments[i];
        if (argument->kind != PATTERN_VARIABLE || argument->slot != i ||
            !plan_fits(plan, rule->left->symbol, i, argument->sort))
            return false;
    }
    return !rule->general;
}

static bool is_strict(const Plan *plan, const Operator *callee, unsigned argument)
{
    EACH (rule, callee->rules) {
        unsigned slot = rule->left->arguments[argument]->slot;
        bool tested = rule->conjuncts.count && reduces(plan, rule->conjuncts.items[0].term, slot);
        if (!tested && !reduces(plan, rule->right, slot))
            return false;
        if (always_matches(plan, rule) && (tested || !rule->condition))
            return true;
    }
    return operator_reduces(callee, argument);
}

static bool has_room_for_strictness(const Operator *callee)
{
    return callee->rules.count && !callee->primitive && !symbol_has_theory(callee->symbol);
}

static void claim_all(Plan *plan, const Operator *callee)
{
    Strategy eager = {allocate_bytes((callee->symbol->arity + 1) * sizeof(Step)), callee->eager_steps.count};
    memcpy(eager.steps, callee->eager_steps.steps, eager.count * sizeof(Step));
    for (unsigned i = 0; i < callee->symbol->arity; i++)
        if (!strategy_reduces(callee->eager_steps, callee->eager_steps.count, i))
            eager.steps[eager.count++] = (Step){.kind = STEP_ARGUMENT, .argument = i};
    plan->operators[callee->symbol->id].eager_steps = entry;
}

static bool retract(Plan *plan, const Operator *callee)
{
    Strategy *eager = &plan->operators[callee->symbol->id].eager_steps;
    for (size_t i = callee->eager_steps.count; i < eager->count; i++) {
        if (is_strict(plan, callee, eager->steps[i].argument))
            continue;
        memmove(eager->steps + i, eager->steps + i + 1, (--eager->count - i) * sizeof(Step));
        return true;
    }
    return false;
}

static bool calls_recursion(const Plan *plan, const Pattern *pattern)
{
    if (!pattern || pattern->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    bool found = plan->operators[pattern->symbol->id].recurses;
    for (size_t i = 0; !found && i < pattern->count; i++)
        found = calls_recursion(plan, pattern->arguments[i]);
    return found;
}

static bool acquit(Plan *plan, const Operator *callee)
{
    bool *recurses = &plan->operators[callee->symbol->id].recurses;
    if (!*recurses)
        return false;
    EACH (rule, callee->rules)
        if (calls_recursion(plan, rule->right) || calls_recursion(plan, rule->condition))
            return false;
    *recurses = false;
    return true;
}

void strictness_analyse(Plan *plan)
{
    EACH (callee, plan->reached) {
        plan->operators[callee->symbol->id].recurses = !callee->inlined;
        if (!plan->laziness.shows && has_room_for_strictness(callee))
            claim_all(plan, callee);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = plan->reached.count; i-- > 0;) {
            changed |= retract(plan, plan->reached.items[i]);
            changed |= acquit(plan, plan->reached.items[i]);
        }
    }
}
