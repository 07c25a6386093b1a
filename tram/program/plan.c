/* The survey: finds what a term can reach, and the ways in which laziness and sorts could be seen there. */
#include "tram/program/plan.h"

static const Signature *signature_in(const Plan *plan)
{
    return plan->program->module->signature;
}

static void learn(Plan *plan, bool *fact, bool holds)
{
    plan->changed |= holds && !*fact;
    *fact |= holds;
}

static void reach(Plan *plan, const Symbol *symbol)
{
    Callee *callee = &plan->callees[symbol->id];
    if (callee->reached)
        return;
    learn(plan, &callee->reached, true);
    PUSH(plan->reached, plan_operator(plan, symbol));
    callee->entry = LAST(plan->reached)->entry;
}

/* A sort that the pattern's instances keep to, however far they are reduced. */
static SortId ceiling(const Plan *plan, const Pattern *pattern)
{
    const Signature *signature = signature_in(plan);
    SortId kind = sort_kind(signature, pattern->sort);
    bool constant = pattern->kind == PATTERN_APPLICATION
                        ? !pattern->count && plan_operator(plan, pattern->symbol)->inert
                        : pattern->kind != PATTERN_VARIABLE;
    if (constant || !(plan->erring[kind] || plan->rising[kind]))
        return pattern->sort;
    SortId greatest = signature->sorts.items[kind].greatest;
    return plan->erring[kind] || !greatest ? kind : greatest;
}

bool plan_decides(const Plan *plan, const Pattern *test)
{
    if (test->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    const Operator *callee = plan_operator(plan, test->symbol);
    if (!callee->inlined)
        return callee->inert && term_is_truth(TERM_CONSTANT(test->symbol->id));
    Role role = callee->primitive->role;
    if (role != ROLE_CONNECTIVE && !operator_branches(callee))
        return role != ROLE_FUNCTION;
    for (size_t i = 0; i < test->count; i++)
        if (!plan_decides(plan, test->arguments[i]))
            return false;
    return true;
}

static void survey_sort(Plan *plan, const Pattern *application)
{
    const Signature *signature = signature_in(plan);
    SortId sorts[ARITY_LIMIT];
    for (size_t i = 0; i < application->count; i++)
        sorts[i] = ceiling(plan, application->arguments[i]);
    SortId sort = symbol_sort(signature, application->symbol, sorts);
    learn(plan, &plan->erring[sort_kind(signature, sort)], sort_is_error(signature, sort));
}

static void survey_term(Plan *plan, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION) {
        /* A variable that stands for itself may have the error sort. */
        if (pattern->kind == PATTERN_VARIABLE && pattern->slot == SLOT_NONE)
            learn(plan, &plan->erring[pattern->sort], sort_is_error(signature_in(plan), pattern->sort));
        return;
    }
    stack_check();
    reach(plan, pattern->symbol);
    for (size_t i = 0; i < pattern->count; i++)
        survey_term(plan, pattern->arguments[i]);
    survey_sort(plan, pattern);

    const Operator *callee = plan_operator(plan, pattern->symbol);
    if (!plan->optimistic && operator_branches(callee) && !plan_decides(plan, pattern->arguments[0]))
        learn(plan, operator_has_role(callee, ROLE_IF) ? &plan->freezing : &plan->observant, true);
}

typedef struct {
    Plan *plan;
    bool bound[SLOT_NONE + 1], bound_lazily[SLOT_NONE + 1];
} Left;

static void survey_left(Left *left, const Pattern *pattern, bool top)
{
    stack_check();
    Plan *plan = left->plan;
    if (pattern->kind == PATTERN_VARIABLE) {
        learn(plan, &plan->comparing, left->bound[pattern->slot]);
        learn(plan, &plan->observant, left->bound[pattern->slot] && left->bound_lazily[pattern->slot]);
        left->bound[pattern->slot] = true;
    }
    for (unsigned i = 0; i < pattern->count; i++) {
        const Operator *callee = plan_operator(plan, pattern->symbol);
        const Pattern *argument = pattern->arguments[i];
        if (!(top ? operator_reduces_first(callee, i) : operator_reduces(callee, i))) {
            learn(plan, &plan->extracting, !top);
            bool variable = argument->kind == PATTERN_VARIABLE;
            learn(plan, &plan->observant, !variable || !plan_fits(plan, pattern->symbol, i, argument->sort));
            if (variable)
                left->bound_lazily[argument->slot] = true;
        }
        survey_left(left, argument, false);
    }
}

static void survey_rule(Plan *plan, const Rule *rule)
{
    const Signature *signature = signature_in(plan);
    Left left = {.plan = plan};
    survey_left(&left, rule->left, true);
    EACH (conjunct, rule->conjuncts) {
        survey_term(plan, conjunct.term);
        if (conjunct.pattern)
            survey_left(&left, conjunct.pattern, false);
    }
    survey_term(plan, rule->right);
    if (symbol_has_theory(rule->left->symbol))
        survey_sort(plan, rule->left);
    EACH (rank, rule->left->symbol->ranks)
        if (!rule->standard && sort_at_most(signature, rank.result, rule->left->sort))
            learn(plan, &plan->rising[sort_kind(signature, rank.result)],
                  !sort_at_most(signature, rule->right->sort, rank.result));
}

static void survey_transitions(Plan *plan)
{
    for (size_t i = 0; i < plan->reached.count; i++)
        EACH (rule, plan->reached.items[i]->transitions) {
            survey_rule(plan, rule);
            if (rule->condition)
                survey_term(plan, rule->condition);
        }
}

static void survey_operator(Plan *plan, const Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    bool branches = callee->inlined && operator_branches(callee);
    for (unsigned i = 0; i < symbol->arity; i++)
        learn(plan, &plan->freezing, !branches && !operator_reduces(callee, i));
    learn(plan, &plan->observant, callee->varies || callee->observes);
    learn(plan, &plan->comparing,
          symbol->memo || (symbol_has_theory(symbol) && !callee->inlined) ||
              (callee->primitive && (callee->primitive->role != ROLE_FUNCTION || callee->primitive->call_host) &&
               !branches));
    /* Dropping an identity leaves the other argument, whatever its sort. */
    if (symbol->identity_source && !symbol->primitive)
        learn(plan, &plan->rising[symbol->kind], true);
    if (operator_has_role(callee, ROLE_MATCH) || operator_has_role(callee, ROLE_SEARCH))
        learn(plan, &plan->extracting, true);
    if (operator_has_role(callee, ROLE_SEARCH)) {
        survey_transitions(plan);
        /* A search shows its solutions, so it stays on the rank that prints. */
        plan->forks = FORKS_NONE;
    }
    if (!branches)
        EACH (rule, callee->rules)
            survey_rule(plan, rule);
}

static void survey(Plan *plan, const Pattern *input)
{
    do {
        plan->changed = false;
        survey_term(plan, input);
        EACH (supplied, plan->program->supplied)
            survey_term(plan, supplied);
        EACH (callee, plan->reached)
            survey_operator(plan, callee);
        /* A comparison sees into the suspensions that a reduced term holds, and so does a stuck sum. */
        learn(plan, &plan->observant, plan->freezing && plan->comparing);
    } while (plan->changed);
}

Plan *plan_careful(Program *program, Store *store)
{
    if (!program->careful)
        program->careful =
            NEW(Plan, program, store, .routines = NEW_ARRAY(Routine *, program->module->signature->symbol_count));
    return program->careful;
}

Plan *plan_optimised(Program *program, Store *store, const Pattern *input, Forks forks)
{
    const Signature *signature = program->module->signature;
    Plan *plan =
        NEW(Plan, program, store, .routines = NEW_ARRAY(Routine *, signature->symbol_count), .optimised = true,
            .callees = NEW_ARRAY(Callee, signature->symbol_count), .erring = NEW_ARRAY(bool, signature->sorts.count),
            .rising = NEW_ARRAY(bool, signature->sorts.count), .optimistic = !program->undecided, .forks = forks);
    /* A module's terms may take turns, so what the last plan reached stays in. */
    if (program->optimised)
        EACH (callee, program->optimised->reached)
            reach(plan, callee->symbol);
    survey(plan, input);
    plan_find_strictness(plan);
    return plan;
}

bool plan_covers(Plan *plan, const Pattern *input)
{
    survey_term(plan, input);
    return !plan->changed && !(plan->optimistic && plan->program->undecided);
}

bool plan_fits(const Plan *plan, const Symbol *parent, unsigned argument, SortId sort)
{
    const Signature *signature = signature_in(plan);
    SortId kind = sort_kind(signature, sort);
    bool declared = true, same_kind = true;
    EACH (rank, parent->ranks) {
        same_kind &= sort_kind(signature, rank.arguments[argument]) == kind;
        declared &= sort_at_most(signature, rank.arguments[argument], sort) &&
                    (!symbol_has_theory(parent) || sort_at_most(signature, rank.arguments[!argument], sort));
    }
    if (sort == SORT_UNIVERSAL || (same_kind && sort == kind))
        return true;
    return plan->optimised && same_kind &&
           ((!plan->erring[kind] && signature->sorts.items[kind].greatest == sort) ||
            (declared && parent->kind && !plan->erring[parent->kind]));
}

SortId plan_sort(const Plan *plan, const Symbol *symbol)
{
    SortId sort = symbol->ranks.items[0].result;
    if (symbol->arity && (!plan->optimised || !symbol->kind || plan->erring[symbol->kind]))
        return SORT_UNIVERSAL;
    EACH (rank, symbol->ranks)
        if (symbol->arity && rank.result != sort)
            return SORT_UNIVERSAL;
    return sort;
}
