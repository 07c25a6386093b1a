/* Finds the kinds whose reduced terms are known to start with one of a few constructors.
 *
 * A specification is sufficiently complete (Guttag and Horning, 1978) if every call of a defined operator is rewritten.
 * That cannot be decided, so a plan speculates on it. With `zero` and `s` for the constructors of a kind, a reduced
 * term of it that is a node is then an `s`, and a switch need not read its symbol.
 *
 * Ranks hand terms to one another, and their plans may have reached different operators. So which operators are taken
 * to be defined follows from the program alone. Only the use that is made of it depends on the survey. */
#include "tram/program/survey.h"

static bool is_constructor(const Operator *callee)
{
    bool declared = false;
    EACH (overload, callee->symbol->overloads)
        declared |= overload.declaration->attributes.constructor;
    return declared || !callee->rules.count;
}

/* Nothing is assumed of a kind with literals or a theory, where there is little to gain. Nor of one with no
 * constructor: its terms are meant to stay as they are in the end, and a reduction would be abandoned at its last step.
 */
static void find_free_kinds(Plan *plan)
{
    const Signature *signature = plan->program->module->signature;
    bool *excluded = NEW_ARRAY(bool, signature->sorts.count);
    for (unsigned sort = 0; sort < SORT_FIRST_FREE; sort++)
        excluded[sort_kind(signature, (SortId)sort)] = true;
    for (SymbolId id = 0; id < signature->symbol_count; id++) {
        const Symbol *symbol = signature->symbols[id];
        if (symbol)
            excluded[symbol->kind] |= id < SYMBOL_FIRST_FREE || symbol->primitive || symbol_has_theory(symbol);
    }
    for (SymbolId id = 0; id < signature->symbol_count; id++) {
        const Symbol *symbol = signature->symbols[id];
        if (symbol && !excluded[symbol->kind] && !plan->kinds[symbol->kind].free)
            plan->kinds[symbol->kind].free = is_constructor(plan_operator(plan, symbol));
    }
}

/* Whether the operator may put a term that the survey has not seen, or one of another kind, in the place of an
 * argument.
 */
static bool lets_in_strays(const Plan *plan, const Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    if (callee->inlined && operator_branches(callee))
        return !(plan->speculations & SPECULATE_DECIDED);
    if (callee->inlined && (operator_has_role(callee, ROLE_EQUAL) || operator_has_role(callee, ROLE_UNEQUAL)))
        return false;
    /* A table of results outlives a plan, and an identity is never reduced. */
    bool strays = plan_remembers(plan, symbol) || symbol->retract || symbol->kind == SORT_UNIVERSAL ||
                  (symbol->identity_source && symbol->identity_source->attributes.identity->count) ||
                  (callee->primitive && callee->primitive->call_host);
    EACH (overload, symbol->overloads)
        for (unsigned i = 0; i < symbol->arity; i++)
            strays |= overload.arguments[i] == SORT_UNIVERSAL;
    return strays;
}

void constructors_analyse(Plan *plan, bool on_ranks)
{
    /* A transition or a search is apt to come upon a term that stays, and late. But a rank that has once searched may
     * yet help one that has not. */
    const Program *program = plan->program;
    if (!(plan->speculations & SPECULATE_COMPLETE) || program->mode != MODE_REDUCE || program->behavioural ||
        (plan->searches && !on_ranks))
        return;
    find_free_kinds(plan);
    plan->has_strays |= plan->searches;
    for (size_t kind = 0; kind < program->module->signature->sorts.count; kind++)
        plan->has_strays |= plan->kinds[kind].ill_sorted;
    EACH (callee, plan->reached) {
        plan->has_strays |= lets_in_strays(plan, callee);
        KindFacts *kind = &plan->kinds[callee->symbol->kind];
        if (is_constructor(callee) && callee->symbol->arity)
            kind->node_constructors++;
        else if (is_constructor(callee))
            kind->constant_constructors++;
    }
}

bool plan_expects_rewrite(const Plan *plan, const Symbol *symbol)
{
    return plan->optimised && plan->kinds[symbol->kind].free && !is_constructor(plan_operator(plan, symbol));
}

bool plan_knows_constructors(const Plan *plan, SortId kind)
{
    return plan->optimised && plan->kinds[kind].free && !plan->has_strays;
}

bool plan_constructs(const Plan *plan, const Symbol *symbol)
{
    return plan->operators[symbol->id].reached && is_constructor(plan_operator(plan, symbol));
}
