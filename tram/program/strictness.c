/* Strictness analysis (Mycroft, 1980): finds the lazy arguments that an operator is certain to reduce.
 *
 *     eq sum(0, A) = A .
 *     eq sum(N:NzNat, A) = sum(p N, A + N) .
 *
 * By its strategy `sum` tries its equations before it reduces A, and so builds a chain of suspended additions. But the
 * first equation reduces A as its result, and the second passes A on to `+`, in a place that the next call is in turn
 * certain to reduce. So a caller may as well reduce the argument first, and the chain is never built.
 *
 * That reasoning assumes what it proves, and so does the analysis: it claims every argument, and withdraws each claim
 * that a rule refutes, until none is refuted. To act on the claims that are left is sound, for three reasons:
 *
 *   - They are true of every call that returns, by induction on its number of rewrites. Its first rewrite reduces the
 *     argument, or passes it to a shorter call that does. If no rule applies, the strategy reduces it.
 *   - So no new work is done: if the argument has no normal form, the call had no answer either.
 *   - Only the order of work changes. A pattern, a comparison or a sort could tell a suspension from its value, and so
 *     see that order. If survey.c finds any that might, laziness "shows" (see plan.h), and nothing is claimed.
 *
 * The operators that recurse are found in the same way: all are suspected, until they are seen to call no suspect. */
#include "tram/program/survey.h"

/* Whether reducing the pattern is certain to reduce the variable. */
static bool reduces(const Plan *plan, const Pattern *pattern, uint32_t slot)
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

/* Whether the left side is only distinct variables, each of which takes any term that can stand in its place. */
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

/* The rules are taken in order. Each must reduce the argument, in its right side or in the first test of its condition.
 * That is enough once there is a rule that no call gets past with the argument unreduced. If there is none, the call
 * may be stuck, so the strategy must reduce it. Every left side has a variable there, or laziness would show. */
static bool is_strict(const Plan *plan, const Operator *callee, unsigned argument)
{
    EACH (rule, callee->rules) {
        uint32_t slot = rule->left->arguments[argument]->slot;
        bool tested = rule->conjuncts.count && reduces(plan, rule->conjuncts.items[0].term, slot);
        if (!tested && !reduces(plan, rule->right, slot))
            return false;
        if (always_matches(plan, rule) && (tested || !rule->condition))
            return true;
    }
    return operator_reduces(callee, argument);
}

static bool is_defined_by_free_rules(const Operator *callee)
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
    plan->operators[callee->symbol->id].eager_steps = eager;
}

static bool withdraw_claim(Plan *plan, const Operator *callee)
{
    Strategy *eager = &plan->operators[callee->symbol->id].eager_steps;
    for (size_t i = callee->eager_steps.count; i < eager->count; i++) {
        if (is_strict(plan, callee, eager->steps[i].argument))
            continue;
        eager->count--;
        memmove(eager->steps + i, eager->steps + i + 1, (eager->count - i) * sizeof(Step));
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

static bool withdraw_suspicion(Plan *plan, const Operator *callee)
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
        if (!plan->laziness.shows && is_defined_by_free_rules(callee))
            claim_all(plan, callee);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = plan->reached.count; i-- > 0;) {
            changed |= withdraw_claim(plan, plan->reached.items[i]);
            changed |= withdraw_suspicion(plan, plan->reached.items[i]);
        }
    }
}
