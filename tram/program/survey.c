/* The survey: finds the operators that a term can reach, and the ways in which laziness could be seen there.
 *
 * It starts from knowing no harm, and goes over the rules of every operator reached until it learns nothing new: a
 * least fixed point, as in any abstract interpretation (Cousot and Cousot, 1977). A fact that is once true stays true,
 * so it ends.
 *
 *     eq f(X) = pair(box(X), g(X)) .
 *     eq g(X) = X == a .
 *
 * From `f(b)` the first round reaches `f`, and its rule reaches `pair`, `box` and `g`. If `box` is lazy, a reduced term
 * may keep a suspension. The rule of `g` reaches `==`, which compares terms. The two facts together make laziness show.
 */
#include "tram/program/survey.h"

#include "tram/program/repetition.h"
#include "tram/program/vocabulary.h"

static void learn_shows(Plan *plan, bool holds)
{
    survey_learn(plan, &plan->laziness.shows, holds);
}

void survey_reach(Plan *plan, const Symbol *symbol)
{
    OperatorFacts *facts = &plan->operators[symbol->id];
    if (facts->reached)
        return;
    survey_learn(plan, &facts->reached, true);
    PUSH(plan->reached, plan_operator(plan, symbol));
    facts->eager_steps = LAST(plan->reached)->eager_steps;
    facts->memo = operator_reobserves(plan, LAST(plan->reached));
}

void survey_term(Plan *plan, const Pattern *pattern)
{
    stack_check();
    /* A match in the condition of a search is taken apart, and never called. */
    bool is_conjunct = symbol_has_role(pattern->symbol, ROLE_REACH) ||
                       (symbol_has_role(pattern->symbol, ROLE_MATCH) && pattern->symbol->internal);
    if (pattern->kind == PATTERN_APPLICATION && !is_conjunct)
        survey_reach(plan, pattern->symbol);
    for (size_t i = 0; i < pattern->count; i++)
        survey_term(plan, pattern->arguments[i]);
    sorts_survey_term(plan, pattern);
    bool stands_for_itself = pattern->kind == PATTERN_VARIABLE && pattern->slot == SLOT_NONE;
    survey_learn(plan, &plan->has_strays, stands_for_itself || pattern->sort == SORT_UNIVERSAL);
    if (pattern->kind != PATTERN_APPLICATION || plan->speculations & SPECULATE_DECIDED)
        return;

    /* A stuck `if` keeps its branches unreduced, and takes its sort from them. The equations of `and-also` look at
     * its second argument before that is reduced. */
    const Operator *callee = plan_operator(plan, pattern->symbol);
    if (operator_branches(callee) && !plan_decides(plan, pattern->arguments[0])) {
        survey_learn(plan, &plan->laziness.keeps_suspensions, !operator_reduces(callee, 1));
        learn_shows(plan, true);
    }
}

/* The variables that the patterns of one rule have bound so far. */
typedef struct {
    Plan *plan;
    bool bound[RULE_SLOT_LIMIT], bound_lazily[RULE_SLOT_LIMIT];
} Bindings;

static void survey_pattern(Bindings *bindings, const Pattern *pattern, bool top)
{
    stack_check();
    Plan *plan = bindings->plan;
    if (pattern->slot != SLOT_NONE) {
        bool repeated = bindings->bound[pattern->slot];
        survey_learn(plan, &plan->laziness.compares_terms, repeated);
        learn_shows(plan, repeated && bindings->bound_lazily[pattern->slot]);
        bindings->bound[pattern->slot] = true;
    }
    for (unsigned i = 0; i < pattern->count; i++) {
        const Operator *callee = plan_operator(plan, pattern->symbol);
        const Pattern *argument = pattern->arguments[i];
        bool reduced = top ? operator_reduces_first(callee, i) : operator_reduces(callee, i);
        if (!reduced) {
            /* A variable that takes anything is the only pattern that cannot tell a suspension from its value. */
            bool variable = argument->slot != SLOT_NONE;
            learn_shows(plan, !variable || !plan_fits(plan, pattern->symbol, i, argument->sort));
            survey_learn(plan, &plan->laziness.extracts_suspensions, !top);
            if (variable)
                bindings->bound_lazily[argument->slot] = true;
        }
        survey_pattern(bindings, argument, false);
    }
}

static bool has_search(const Pattern *pattern)
{
    stack_check();
    bool found = pattern && symbol_has_role(pattern->symbol, ROLE_SEARCH);
    for (size_t i = 0; pattern && !found && i < pattern->count; i++)
        found = has_search(pattern->arguments[i]);
    return found;
}

static void survey_rule(Plan *plan, const Rule *rule)
{
    /* A search reads its arguments as they stand, and shows its solutions each time that it is reduced. Neither matters
     * in the input, which has no variables and is not compiled. */
    if (has_search(rule->right) || has_search(rule->condition)) {
        survey_learn(plan, &plan->laziness.keeps_suspensions, true);
        survey_learn(plan, &plan->laziness.extracts_suspensions, true);
    }
    Bindings bindings = {.plan = plan};
    survey_pattern(&bindings, rule->left, true);
    EACH (conjunct, rule->conjuncts) {
        survey_term(plan, conjunct.term);
        if (conjunct.pattern)
            survey_pattern(&bindings, conjunct.pattern, false);
    }
    survey_term(plan, rule->right);
    sorts_survey_rule(plan, rule);
}

/* A search passes over the parts of a state in which no transition can apply. */
static void survey_places(Plan *plan, const Operator *callee)
{
    const Signature *signature = plan->store->signature;
    const Symbol *symbol = callee->symbol;
    bool below = false;
    for (unsigned i = 0; i < symbol->arity && !symbol_is_frozen(symbol); i++) {
        SortId sort = LAST(symbol->overloads).arguments[i];
        below |= !symbol_freezes(symbol, i) &&
                 (sort == SORT_UNIVERSAL || plan->kinds[sort_kind(signature, sort)].holds_transitions);
    }
    bool holds = below || callee->transitions.count;
    survey_learn(plan, &plan->operators[symbol->id].holds_transitions_below, below);
    survey_learn(plan, &plan->operators[symbol->id].holds_transitions, holds);
    /* A right side that may be any term may put one of any kind here. */
    EACH (rule, callee->rules)
        holds |= rule->right->sort == SORT_UNIVERSAL;
    /* These never stay as they are. */
    if (operator_decides(callee) != DECIDES_ALWAYS && !operator_has_role(callee, ROLE_SEARCH))
        survey_learn(plan, &plan->kinds[symbol->kind].holds_transitions, holds);
    else
        survey_learn(plan, &plan->kinds[symbol->kind].holds_transitions, callee->transitions.count);
}

/* Such a search hands each condition, as one term, to its `suchThat`. */
static bool assumes_conditions(const Symbol *predicate)
{
    EACH (part, predicate->notation->parts)
        if (part && spells(part, "if"))
            return true;
    return false;
}

static void survey_transitions(Plan *plan, const Symbol *predicate)
{
    const Symbol *anywhere = plan->program->anywhere;
    if (anywhere) {
        survey_reach(plan, anywhere);
        EACH (rule, plan_operator(plan, anywhere)->transitions)
            survey_learn(plan, &plan->kinds[sort_kind(plan->store->signature, rule->right->sort)].holds_transitions,
                         true);
    }
    for (size_t i = 0; i < plan->reached.count; i++) {
        survey_places(plan, plan->reached.items[i]);
        EACH (rule, plan->reached.items[i]->transitions) {
            survey_rule(plan, rule);
            if (rule->condition && assumes_conditions(predicate))
                survey_term(plan, rule->condition);
        }
    }
}

static bool compares_terms(const Plan *plan, const Operator *callee)
{
    if (plan_remembers(plan, callee->symbol))
        return true;
    /* A sum that is stuck sorts its terms too, but no equation looks at that order. */
    if (symbol_has_theory(callee->symbol) && !callee->inlined)
        return true;
    if (!callee->primitive || (callee->inlined && operator_branches(callee)))
        return false;
    return callee->primitive->role != ROLE_FUNCTION || callee->primitive->call_host;
}

/* A primitive's result may hold symbols that no rule mentions. */
static void reach_results(Plan *plan, const Operator *callee)
{
    const Program *program = plan->program;
    Symbol *const *symbols = program->module->signature->symbols;
    const Symbol *results[] = {symbols[SYMBOL_TRUE], symbols[SYMBOL_FALSE], program->conjunction,
                               program->exclusive_or};
    size_t count = operator_has_role(callee, ROLE_CONNECTIVE) ? LENGTH(results) : 2;
    for (size_t i = 0; i < count; i++)
        if (results[i])
            survey_reach(plan, results[i]);
}

/* `modelCheck` calls `_|=_` and builds a counterexample, though no rule says so. */
static void survey_model_check(Plan *plan, const Symbol *model_check)
{
    Vocabulary vocabulary = vocabulary_of(plan->store->signature, model_check);
    for (size_t i = KNOWN_FIRST_APPLIED; i < KNOWN_COUNT; i++) {
        survey_reach(plan, vocabulary.symbols[i]);
        sorts_survey_applied(plan, vocabulary.symbols[i], model_check);
    }
}

static void survey_operator(Plan *plan, const Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    sorts_survey_operator(plan, callee);
    if (callee->primitive)
        reach_results(plan, callee);
    /* survey_term has judged each use of such an operator. */
    if (callee->inlined && operator_branches(callee))
        return;

    bool keeps = false;
    /* These two never stay as they are. */
    bool always_rewrites = operator_has_role(callee, ROLE_SEARCH) || operator_has_role(callee, ROLE_SORT_TEST);
    bool is_hidden = plan->program->conductor.hides_suspensions && symbol_is_frozen(symbol);
    for (unsigned i = 0; !always_rewrites && !is_hidden && i < symbol->arity; i++)
        keeps |= !operator_reduces(callee, i);
    survey_learn(plan, &plan->laziness.keeps_suspensions, keeps);
    /* A term takes its sort when it is built, from its arguments as they then stand. So does its strategy. */
    learn_shows(plan, keeps && plan_sort(plan, symbol) == SORT_UNIVERSAL);
    learn_shows(plan, callee->varies || callee->observes);
    /* Rules see the arguments of a theory combined, where a value may vanish or be flattened and a suspension is not.
     */
    for (unsigned i = 0; symbol_combines(symbol) && callee->rules.count && i < symbol->arity; i++)
        learn_shows(plan, !operator_reduces_first(callee, i));
    survey_learn(plan, &plan->laziness.compares_terms, compares_terms(plan, callee));
    survey_learn(plan, &plan->laziness.extracts_suspensions, operator_has_role(callee, ROLE_MATCH));
    if (symbol->identity_source)
        survey_term(plan, signature_import(plan->store->signature, symbol->identity_source->attributes.identity));
    if (operator_has_role(callee, ROLE_MODEL_CHECK))
        survey_model_check(plan, symbol);
    if (operator_searches(callee)) {
        survey_learn(plan, &plan->searches, true);
        survey_learn(plan, &plan->laziness.extracts_suspensions, plan->laziness.keeps_suspensions);
        survey_transitions(plan, symbol);
        /* A search shows its solutions, so it stays on the rank that prints. */
        plan->forks = FORKS_NONE;
    }
    EACH (rule, callee->rules)
        survey_rule(plan, rule);
}

void survey_all(Plan *plan, const Pattern *input)
{
    do {
        plan->changed = false;
        survey_term(plan, input);
        EACH (supplied, plan->program->supplied)
            survey_term(plan, supplied);
        EACH (callee, plan->reached)
            survey_operator(plan, callee);
        learn_shows(plan, plan->laziness.keeps_suspensions && plan->laziness.compares_terms);
    } while (plan->changed);
}
