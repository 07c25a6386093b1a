#include "tram/prove/split/obstacle.h"

#include "tram/program/program.h"
#include "tram/prove/terms.h"
#include "tram/stepper/step.h"

/* The module's own, without the assumptions. */
static Rules rules_of(const Workspace *space, const Symbol *symbol)
{
    machine_enter(space->goal.library->machine, space->goal.module, MODE_REDUCE);
    return goal_operator(space->goal, symbol)->rules;
}

static bool binds(const Pattern *condition)
{
    stack_check();
    for (size_t i = 0; i < condition->count; i++)
        if (binds(condition->arguments[i]))
            return true;
    return symbol_has_role(condition->symbol, ROLE_MATCH);
}

/* A quick test, which spares most equations the matcher. */
static bool has_other_top(const Pattern *left, const Pattern *term)
{
    for (size_t i = 0; !left->symbol->theory && i < left->count; i++) {
        const Symbol *wanted = left->arguments[i]->symbol;
        if (wanted && !wanted->theory && wanted != term->arguments[i]->symbol)
            return true;
    }
    return false;
}

Patterns open_conditions(Workspace *space, const Case *given, const Pattern *term)
{
    Patterns conditions = {0};
    if (term->kind != PATTERN_APPLICATION)
        return conditions;
    Library *library = space->goal.library;
    Rules rules = rules_of(space, term->symbol);
    EACH (rule, rules) {
        if (!rule->condition || !rule->axiom->place.source || has_other_top(rule->left, term) || binds(rule->condition))
            continue;
        Equation equation = {rule->left, space->truth, .condition = rule->condition};
        const Pattern *condition = step_rewrite(library->machine, &library->names, &equation, term).condition;
        const Pattern *value =
            condition ? workspace_reduce(space, given->goal, workspace_share(space, condition)) : NULL;
        if (value && value != space->truth && value != space->falsehood)
            PUSH(conditions, value);
    }
    return conditions;
}

/* For which values of the unknowns an equation applies. Of two parts, the least decides. */
typedef enum { APPLIES_NEVER, APPLIES_DEPENDING, APPLIES_UNKNOWABLY, APPLIES_ALWAYS } Applies;

typedef struct {
    Workspace *space;
    const Case *given;
    Map values;              /* of the equation's variables */
    const Pattern *question; /* on which it depends */
} Trial;

static Applies ask(Trial *trial, const Pattern *formula)
{
    const Pattern *value = workspace_reduce(trial->space, trial->given->goal, formula);
    if (value == trial->space->truth || value == trial->space->falsehood)
        return value == trial->space->truth ? APPLIES_ALWAYS : APPLIES_NEVER;
    if (!trial->question)
        trial->question = value;
    return APPLIES_DEPENDING;
}

static Applies ask_equal(Trial *trial, const Pattern *one, const Pattern *other)
{
    return ask(trial, workspace_connect(trial->space, "_ == _", one, other));
}

static Applies compare_variable(Trial *trial, const Pattern *variable, const Pattern *term)
{
    const Pattern *earlier = map_get(&trial->values, variable);
    if (earlier)
        return ask_equal(trial, earlier, term);
    map_put(&trial->values, variable, term);
    const Signature *signature = trial->space->signature;
    if (sort_at_most(signature, term->sort, variable->sort))
        return APPLIES_ALWAYS;
    const Caution *caution = trial->space->caution;
    bool keeps_sort = caution_is_value(caution, term) || !sorts_related(signature, term->sort, variable->sort) ||
                      (caution_is_rigid(caution, term) && term->symbol->overloads.count == 1 &&
                       !sort_is_error(signature, term->sort));
    return keeps_sort ? APPLIES_NEVER : APPLIES_UNKNOWABLY;
}

static Applies compare(Trial *trial, const Pattern *left, const Pattern *term);

static Applies compare_arguments(Trial *trial, const Pattern *left, const Pattern *term, bool swapped)
{
    Applies least = APPLIES_ALWAYS;
    for (size_t i = 0; least != APPLIES_NEVER && i < left->count; i++) {
        Applies part = compare(trial, left->arguments[i], term->arguments[swapped ? 1 - i : i]);
        least = part < least ? part : least;
    }
    return least;
}

static Applies compare(Trial *trial, const Pattern *left, const Pattern *term)
{
    stack_check();
    if (left->kind == PATTERN_VARIABLE)
        return compare_variable(trial, left, term);
    if (!has_variable(left))
        return ask_equal(trial, term, left);
    /* `s N` matches `s n`, and yet not the 5 that this may be. */
    if (left->symbol->theory || left->symbol->primitive)
        return APPLIES_UNKNOWABLY;
    bool rigid = caution_is_rigid(trial->space->caution, term) || caution_is_value(trial->space->caution, term);
    if (left->symbol != term->symbol)
        return rigid ? APPLIES_NEVER : APPLIES_UNKNOWABLY;
    Applies applies = compare_arguments(trial, left, term, false);
    return rigid || applies == APPLIES_ALWAYS ? applies : APPLIES_UNKNOWABLY;
}

static Applies try_equation(Trial *trial, const Axiom *equation, const Pattern *term, bool swapped)
{
    Workspace *space = trial->space;
    if (symbol_combines(term->symbol) || term->symbol->primitive)
        return APPLIES_UNKNOWABLY;
    Applies applies = compare_arguments(trial, workspace_import(space, equation->left), term, swapped);
    if (applies != APPLIES_ALWAYS || !equation->condition)
        return applies;
    const Pattern *condition = workspace_import(space, equation->condition);
    return binds(condition) ? APPLIES_UNKNOWABLY : ask(trial, workspace_replace(space, condition, &trial->values));
}

/* With no unknown in it or on the way, the term means what it reduces to in the user's own module. */
static const Pattern *plain_result(Workspace *space, const Pattern *term)
{
    const Caution *caution = space->caution;
    for (size_t i = 0; i < term->count; i++)
        if (!caution_is_value(caution, term->arguments[i]))
            return NULL;
    const Pattern *result = workspace_import(space, goal_reduce(caution->plain, term));
    bool is_sure = caution_is_value(caution, result) && !doubt_of(caution->hazards, caution->plain, term, MODE_REDUCE);
    return is_sure ? result : NULL;
}

Obstacle otherwise_obstacle(Workspace *space, const Case *given, const Pattern *term, bool trusting)
{
    const Pattern *plain = plain_result(space, term);
    if (plain)
        return (Obstacle){.result = plain};
    Assumptions equations = {0};
    Rules rules = rules_of(space, term->symbol);
    EACH (rule, rules)
        PUSH(equations, rule->axiom);
    EACH (equation, *(Assumptions *)map_get(&space->caution->otherwise, term->symbol))
        PUSH(equations, equation);

    EACH (equation, equations) {
        for (int swapped = 0; swapped <= symbol_only_commutes(term->symbol); swapped++) {
            Trial trial = {space, .given = given};
            Applies applies = try_equation(&trial, equation, term, swapped);
            if (applies == APPLIES_DEPENDING)
                return (Obstacle){.question = trial.question};
            if (applies == APPLIES_ALWAYS)
                return (Obstacle){
                    .result = workspace_replace(space, workspace_import(space, equation->right), &trial.values)};
            if (applies == APPLIES_UNKNOWABLY && !trusting)
                return (Obstacle){0};
            if (applies == APPLIES_UNKNOWABLY)
                space->caution->doubt = "`owise` was decided on a fresh constant";
        }
    }
    return (Obstacle){0};
}
