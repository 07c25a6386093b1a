#include "tram/program/repetition.h"

#include "tram/module/pattern.h"

/* Observers. */

/* The variable that stands for the state before, if the pattern is a step from just one. Otherwise NULL. */
static const Pattern *state_before(const Signature *signature, const Pattern *step)
{
    const Pattern *before = NULL;
    for (size_t i = 0; i < step->count; i++) {
        if (!sorts_related(signature, step->arguments[i]->sort, step->sort))
            continue;
        if (before || step->arguments[i]->kind != PATTERN_VARIABLE)
            return NULL;
        before = step->arguments[i];
    }
    return before;
}

/* The calls that have the state as an argument: those that decide which way a rule goes, and the others. */
typedef struct {
    const Pattern *state;
    Patterns guards, others;
} Observations;

static void find_observations(const Pattern *term, bool in_guard, Observations *found)
{
    stack_check();
    for (size_t i = 0; term && i < term->count; i++) {
        const Pattern *argument = term->arguments[i];
        if (argument->kind != PATTERN_VARIABLE)
            find_observations(argument, in_guard || (i == 0 && symbol_has_role(term->symbol, ROLE_IF)), found);
        else if (argument->slot == found->state->slot && in_guard)
            PUSH(found->guards, term);
        else if (argument->slot == found->state->slot)
            PUSH(found->others, term);
    }
}

static bool term_reaches(const Plan *plan, const Pattern *term, const Symbol *wanted, Map *visited);

static bool symbol_reaches(const Plan *plan, const Symbol *symbol, const Symbol *wanted, Map *visited)
{
    if (symbol == wanted || map_get(visited, symbol))
        return symbol == wanted;
    map_put(visited, symbol, symbol);
    const Operator *callee = plan_operator(plan, symbol);
    EACH (rule, callee->rules)
        if (!callee->primitive &&
            (term_reaches(plan, rule->right, wanted, visited) || term_reaches(plan, rule->condition, wanted, visited)))
            return true;
    return false;
}

static bool term_reaches(const Plan *plan, const Pattern *term, const Symbol *wanted, Map *visited)
{
    if (!term || term->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (term_reaches(plan, term->arguments[i], wanted, visited))
            return true;
    return symbol_reaches(plan, term->symbol, wanted, visited);
}

/* A guard that is the very call on the right side needs no table, since the plan reduces equal terms once. */
static bool rule_reobserves(const Plan *plan, const Rule *rule, const Pattern *state, Map *visited)
{
    const Symbol *observer = rule->left->symbol;
    Observations found = {.state = state};
    find_observations(rule->condition, true, &found);
    find_observations(rule->right, false, &found);
    EACH (guard, found.guards) {
        bool differs = false;
        EACH (other, found.others)
            differs |= !pattern_equal(guard, other) && plan_operator(plan, other->symbol)->rules.count;
        if (differs && symbol_reaches(plan, guard->symbol, observer, visited))
            return true;
    }
    return false;
}

bool operator_reobserves(const Plan *plan, const Operator *callee)
{
    const Signature *signature = plan->store->signature;
    if (callee->primitive || symbol_has_theory(callee->symbol) || plan->program->behavioural)
        return false;
    Map visited = {0};
    EACH (rule, callee->rules) {
        for (size_t i = 0; i < rule->left->count; i++) {
            const Pattern *step = rule->left->arguments[i];
            const Pattern *state = sorts_related(signature, step->sort, callee->symbol->kind) || !step->symbol ||
                                           symbol_has_theory(step->symbol)
                                       ? NULL
                                       : state_before(signature, step);
            if (state && rule_reobserves(plan, rule, state, &visited))
                return true;
        }
    }
    return false;
}

/* Formulas. */

static bool has_connective(const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_connective(term->arguments[i]))
            return true;
    return symbol_has_role(term->symbol, ROLE_CONNECTIVE);
}

static bool matches_connective(const Pattern *term)
{
    stack_check();
    for (size_t i = 0; term && i < term->count; i++)
        if (matches_connective(term->arguments[i]))
            return true;
    return term && symbol_has_role(term->symbol, ROLE_MATCH) && has_connective(term->arguments[0]);
}

bool module_inspects_formulas(const Module *module)
{
    const Signature *signature = module->signature;
    EACH (member, module->closure) {
        if (member->standard)
            continue;
        EACH (axiom, member->axioms)
            if (has_connective(axiom->left) || matches_connective(axiom->condition) || matches_connective(axiom->right))
                return true;
        EACH (declaration, member->declarations)
            if (declaration->attributes.theory & THEORY_COMM &&
                sorts_related(signature, signature_sort(signature, declaration->arguments[0]),
                              signature->constant_sorts[SYMBOL_TRUE]))
                return true;
    }
    return false;
}
