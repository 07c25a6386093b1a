/* Each ground assumption `eq l = r` is put to the passage itself, which should make its two sides equal. If it makes
 * `l = r` false there is a contradiction, and if it makes them merely different the assumption has been lost. */
#include "tram/prove/audit/assumptions.h"

#include "tram/machine/machine.h"
#include "tram/program/program.h"
#include "tram/prove/audit/observers.h"
#include "tram/prove/terms.h"
#include "tram/syntax/printer.h"
#include "tram/theory/value.h"

enum { STEPS_PER_ASSUMPTION = 200 * 1000, TERM_SHOWN = 200 };

typedef struct {
    Library *library;
    const Reduced *reduced;
    Goal passage; /* it has the assumptions */
    Goal bare;    /* it has only the declarations; it is made when first needed */
} Auditor;

/* NULL if the reduction seems endless. */
static const Pattern *normal_form(Goal goal, const Pattern *term)
{
    Machine *machine = goal.library->machine;
    machine_enter(machine, goal.module, MODE_REDUCE);
    Term result = machine_reduce_within(machine, goal_import(goal, term), STEPS_PER_ASSUMPTION, NULL);
    return result ? value_export(machine_store(machine), &goal.library->names, result) : NULL;
}

static const char *shown(Goal goal, const Pattern *term)
{
    Text text = {0};
    print_term(&text, goal.module->signature, term_of_pattern(goal_import(goal, term)));
    return text_abridged(&text, TERM_SHOWN);
}

static Goal bare_goal(Auditor *auditor)
{
    if (auditor->bare.module)
        return auditor->bare;
    Module *module = auditor->reduced->opened;
    Modules layers = passage_layers(auditor->reduced);
    EACH (layer, layers) {
        module = module_new_layer(module, layer->name);
        EACH (import, layer->imports)
            if (import != layer->base)
                module_import(module, import);
        module->sorts = layer->sorts;
        module->subsorts = layer->subsorts;
        module->declarations = layer->declarations;
        signature_of(module, auditor->library->host);
    }
    return auditor->bare = goal_of(auditor->library, module);
}

static size_t count_uses(const Pattern *term, const Variable *variable)
{
    stack_check();
    size_t count = term->kind == PATTERN_VARIABLE && same_variable(term->variable, variable);
    for (size_t i = 0; i < term->count; i++)
        count += count_uses(term->arguments[i], variable);
    return count;
}

/* Lemmas and induction hypotheses have variables too. But those relate a variable to itself, or speak of the very
 * predicate that is being proved, or have variables that were declared for the purpose. */
static const Variable *stray_variable(const Reduced *reduced, const Axiom *equation)
{
    const Pattern *left = equation->left, *conclusion = conclusion_of(reduced->term);
    if (equation->label || equation->condition)
        return NULL;
    if (left->symbol && conclusion->symbol && !conclusion->declaration->owner->standard &&
        left->declaration == conclusion->declaration)
        return NULL;
    Patterns variables = {0};
    collect_variables(left, &variables);
    EACH (occurrence, variables) {
        const Variable *variable = occurrence->variable;
        if (module_find_variable(reduced->opened, variable->name) != variable)
            continue;
        if (count_uses(left, variable) + count_uses(equation->right, variable) == 1)
            return variable;
        if (left->count && left->arguments[0] == occurrence && is_observer(reduced->opened, left->declaration))
            return variable;
    }
    return NULL;
}

static bool is_refuted(Goal goal, const Pattern *left, const Pattern *right)
{
    const Pattern *equality =
        goal_apply(goal, "_ = _", (const Pattern *[]){goal_import(goal, left), goal_import(goal, right)});
    const Pattern *value = equality ? normal_form(goal, equality) : NULL;
    return value && is_truth(value, false);
}

/* An argument that is rewritten before the equations of its operator are tried. NULL if there is none. */
static const Pattern *changed_argument(Goal goal, const Pattern *left)
{
    for (unsigned i = 0; i < left->count; i++) {
        const Pattern *argument = left->arguments[i], *value = normal_form(goal, argument);
        const Operator *callee = goal_operator(goal, left->symbol);
        if (value && !(left->symbol->theory & THEORY_ASSOC) && operator_reduces_first(callee, i) &&
            !goal_equal(goal, argument, value))
            return argument;
    }
    return NULL;
}

/* What is wrong with a ground equation, or NULL. */
static const char *fault_in_use(Auditor *auditor, const Axiom *equation)
{
    Goal goal = auditor->passage;
    const Pattern *left = goal_import(goal, equation->left);
    const Pattern *becomes = normal_form(goal, left), *meant = becomes ? normal_form(goal, equation->right) : NULL;
    if (!meant)
        return format_string("the assumptions loop: %s has no normal form", shown(goal, left));
    bool holds = goal_equal(goal, becomes, meant);
    if (!holds && is_refuted(goal, becomes, meant))
        return format_string("the assumptions contradict each other: %s is already %s", shown(goal, left),
                             shown(goal, becomes));
    if (is_refuted(bare_goal(auditor), left, equation->right))
        return "this assumption contradicts the equations of its module";
    const Pattern *argument = changed_argument(goal, left);
    if (argument)
        return format_string("this assumption can never apply, since its left side is reducible: %s becomes %s first",
                             shown(goal, argument), shown(goal, normal_form(goal, argument)));
    if (!holds)
        return format_string("this assumption can never apply, since its left side is reducible: it becomes %s",
                             shown(goal, becomes));
    return NULL;
}

static const char *fault_in_form(const Reduced *reduced, const Axiom *equation)
{
    if (!equation->condition && axiom_is_absurd(equation))
        return "this assumes that true is false, from which anything follows";
    const Variable *stray = equation->executable ? stray_variable(reduced, equation) : NULL;
    return stray ? format_string("'%s' is a variable, so this is assumed of every %s: was a constant meant?",
                                 stray->name, stray->sort->name)
                 : NULL;
}

void audit_assumptions(Library *library, const Reduced *reduced, Map *warned)
{
    Auditor auditor = {library, reduced, .passage = goal_of(library, reduced->module)};
    Assumptions equations = passage_equations(reduced);
    bool loops = false;
    EACH (equation, equations) {
        const char *fault = fault_in_form(reduced, equation);
        bool is_ground = !equation->condition && !has_variable(equation->left) && !has_variable(equation->right);
        if (!fault && is_ground && equation->executable && !equation->behavioural && !loops) {
            fault = fault_in_use(&auditor, equation);
            /* Every other assumption on the loop would say the same. */
            loops = fault && !normal_form(auditor.passage, equation->left);
        }
        if (!fault || map_get(warned, equation))
            continue;
        map_put(warned, equation, equation);
        report_warning(library->host, equation->place, "%s", fault);
    }
}
