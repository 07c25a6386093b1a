#include "tram/command/apply.h"

#include "tram/command/reduce.h"
#include "tram/command/session.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/module/pattern.h"
#include "tram/stepper/step.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/retract.h"
#include "tram/syntax/step_draft.h"

#include <stdlib.h>

typedef struct {
    Tram *tram;
    const StepDraft *step;
    Scope scope;
    const Signature *signature;
    Equation equation;
    const Pattern *condition; /* what must be shown before the step counts */
    bool applied;
} Stepper;

static void print_pattern(Tram *tram, const char *lead, const Signature *signature, const Pattern *term)
{
    text_add(&tram->transcript, lead);
    print_line(tram, signature, term_of_pattern(term));
}

static void print_focus(Tram *tram)
{
    const Calculation *calculation = tram->calculation;
    size_t depth = calculation->waiting.count;
    print_pattern(tram, depth ? format_string("condition(%zu) ", depth) : "result ", calculation->module->signature,
                  calculation->term);
}

bool run_start(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *term = read_input(tram, command, &subject);
    if (term)
        *tram->calculation = (Calculation){subject.module, .term = term};
    return term;
}

/* Choosing the subterm. Each function changes the term, which is a copy, and returns the place of its choice. */

static void flatten(const Symbol *symbol, const Pattern *term, Patterns *elements)
{
    stack_check();
    for (; term->symbol == symbol; term = term->arguments[1])
        flatten(symbol, term->arguments[0], elements);
    PUSH(*elements, term);
}

static const Pattern **argument_of(const Pattern **place, size_t index)
{
    return &((Pattern *)*place)->arguments[index];
}

static bool is_picked(const Pick *pick, size_t number)
{
    if (pick->kind == PICK_RUN)
        return pick->numbers.items[0] <= number && number <= pick->numbers.items[1];
    EACH (picked, pick->numbers)
        if (picked == number)
            return true;
    return false;
}

/* Groups the chain anew, so that the elements that were picked form one subterm. */
static const Pattern **pick_elements(const Signature *signature, const Pick *pick, const Pattern **place)
{
    const Symbol *symbol = (*place)->symbol;
    unsigned needed = THEORY_ASSOC | (pick->kind == PICK_SET ? THEORY_COMM : 0);
    if (!symbol || (symbol->theory & needed) != needed)
        return NULL;
    Patterns elements = {0};
    flatten(symbol, *place, &elements);
    EACH (number, pick->numbers)
        if (number > elements.count)
            return NULL;
    const Pattern *before = NULL, *picked = NULL, *after = NULL;
    for (size_t i = elements.count; i > 0; i--) {
        /* The walk is from the right. Of a set, all that is not picked goes after it. */
        const Pattern **part = &after;
        if (is_picked(pick, i))
            part = &picked;
        else if (picked && pick->kind == PICK_RUN)
            part = &before;
        *part = pattern_join(signature, symbol, elements.items[i - 1], *part);
    }
    *place = pattern_join(signature, symbol, before, pattern_join(signature, symbol, picked, after));
    if (!picked)
        return NULL;
    if (before)
        place = argument_of(place, 1);
    return after ? argument_of(place, 0) : place;
}

static const Pattern **pick_path(const Pick *pick, const Pattern **place)
{
    EACH (number, pick->numbers) {
        const Symbol *symbol = (*place)->symbol;
        if (number > (symbol && symbol->retract ? 1 : (*place)->count))
            return NULL;
        place = argument_of(place, number - 1);
    }
    return place;
}

static const Pattern **pick_subterm(const Stepper *stepper, const Pattern **place)
{
    for (size_t i = stepper->step->picks.count; place && i-- > 0;) {
        const Pick *pick = &stepper->step->picks.items[i];
        place = pick->kind == PICK_PATH ? pick_path(pick, place) : pick_elements(stepper->signature, pick, place);
        if (!place)
            report_error(stepper->scope.host, pick->place, "the term has no such part%s",
                         pick->kind == PICK_PATH  ? ""
                         : pick->kind == PICK_RUN ? ": brackets pick the elements of an assoc operator"
                                                  : ": braces pick the elements of an assoc comm operator");
    }
    return place;
}

/* Choosing the equation. */

/* A number counts the module's own equations. A label may be that of an imported one. */
static const Axiom *axiom_named(const Module *module, Name name)
{
    char *end;
    size_t number = strtoul(name, &end, 10);
    const Axiom *labelled = NULL;
    EACH (member, module->closure) {
        EACH (axiom, member->axioms) {
            if (!*end && module_is_layer_of(member, module) && --number == 0)
                return axiom;
            if (axiom->label == name)
                labelled = axiom;
        }
    }
    return labelled;
}

static const Variable *variable_named(const Pattern *pattern, Name name)
{
    if (!pattern || pattern->kind == PATTERN_VARIABLE)
        return pattern && pattern->variable->name == name ? pattern->variable : NULL;
    stack_check();
    const Variable *variable = NULL;
    for (size_t i = 0; !variable && i < pattern->count; i++)
        variable = variable_named(pattern->arguments[i], name);
    return variable;
}

static bool add_given(Stepper *stepper, const Given *given)
{
    Equation *equation = &stepper->equation;
    const Pattern *parts[] = {equation->left, equation->right, equation->condition};
    const Variable *variable = NULL;
    for (size_t i = 0; !variable && i < LENGTH(parts); i++)
        variable = variable_named(parts[i], given->variable.name);
    if (!variable)
        return report_error(stepper->scope.host, given->variable.place, "this equation has no variable '%s'",
                            given->variable.name);
    const Pattern *value = parse_term(&stepper->scope, &given->value, variable->sort);
    if (value)
        map_put(&equation->givens, variable->name,
                retracts_inserted(stepper->signature, value, signature_sort(stepper->signature, variable->sort)));
    return value;
}

static bool choose_equation(Stepper *stepper)
{
    const StepDraft *step = stepper->step;
    const Module *current = stepper->scope.module;
    const Module *owner = step->module.name ? module_find_import(current, step->module.name) : current;
    if (step->module.name && !owner)
        return report_error(stepper->scope.host, step->module.place, "%s does not import %s", current->title,
                            step->module.name);
    const Axiom *axiom = axiom_named(owner, step->rule.name);
    if (!axiom)
        return report_error(stepper->scope.host, step->rule.place, "%s has no equation '%s'", owner->title,
                            step->rule.name);
    const Signature *signature = stepper->signature;
    stepper->equation = (Equation){signature_import(signature, step->backwards ? axiom->right : axiom->left),
                                   signature_import(signature, step->backwards ? axiom->left : axiom->right),
                                   .condition = signature_import(signature, axiom->condition)};
    EACH (given, step->givens)
        if (!add_given(stepper, &given))
            return false;
    return true;
}

/* Acting. */

static bool is_truth(const Pattern *term, SymbolId truth)
{
    return term->symbol && term->symbol->id == truth;
}

/* NULL if the equation does not apply there. */
static const Pattern *rewritten(Stepper *stepper, const Pattern *term)
{
    Machine *machine = stepper->tram->machine;
    Outcome outcome = step_rewrite(machine, stepper->scope.names, &stepper->equation, term);
    if (outcome.condition && stepper->tram->switches->reduces_conditions)
        return is_truth(step_reduce(machine, stepper->scope.names, outcome.condition), SYMBOL_TRUE) ? outcome.result
                                                                                                    : NULL;
    stepper->condition = outcome.condition;
    return outcome.result;
}

static const Pattern *without_retract(const Signature *signature, const Pattern *term)
{
    bool idle = term->symbol == signature->retract && sort_at_most(signature, term->arguments[0]->sort, term->sort);
    return idle ? term->arguments[0] : NULL;
}

/* `within` takes each outermost part that it can, but only one that needs a condition. */
static void rewrite_at(Stepper *stepper, const Pattern **place)
{
    stack_check();
    const Pattern *result =
        stepper->step->action == ACTION_RULE ? rewritten(stepper, *place) : without_retract(stepper->signature, *place);
    if (result) {
        *place = result;
        stepper->applied = true;
        return;
    }
    for (size_t i = 0; stepper->step->within && !stepper->condition && i < (*place)->count; i++)
        if ((*place)->arguments[i]->kind != PATTERN_SORT_NAME)
            rewrite_at(stepper, argument_of(place, i));
}

static bool add_retract(Stepper *stepper, const Pattern **place)
{
    const Sort *sort = scope_sort(&stepper->scope, stepper->step->sort);
    SortId from = sort ? signature_sort(stepper->signature, sort) : SORT_UNIVERSAL;
    stepper->applied = sort && sort_at_most(stepper->signature, (*place)->sort, from);
    if (stepper->applied)
        *place = retract_of(stepper->signature, *place, from, (*place)->sort);
    return sort;
}

static bool act(Stepper *stepper, const Pattern **place)
{
    StepAction action = stepper->step->action;
    if (action == ACTION_ADD_RETRACT)
        return add_retract(stepper, place);
    if (action == ACTION_RULE && !choose_equation(stepper))
        return false;
    if (action == ACTION_REDUCE) {
        *place = step_reduce(stepper->tram->machine, stepper->scope.names, *place);
        stepper->applied = true;
    } else {
        rewrite_at(stepper, place);
    }
    return true;
}

static const Pattern *made_whole(const Signature *signature, const Pattern *term)
{
    return retracts_inserted(signature, signature_import(signature, term), SORT_UNIVERSAL);
}

/* A condition that has become true or false gives way to the step that waited for it. */
static void resume_waiting_steps(Tram *tram)
{
    Calculation *calculation = tram->calculation;
    while (calculation->waiting.count) {
        bool holds = is_truth(calculation->term, SYMBOL_TRUE);
        if (!holds && !is_truth(calculation->term, SYMBOL_FALSE))
            return;
        text_add(&tram->transcript,
                 holds ? "condition is satisfied, applying rule\n" : "condition is not satisfied, rule not applied\n");
        Waiting waiting = calculation->waiting.items[--calculation->waiting.count];
        calculation->term = made_whole(calculation->module->signature, holds ? waiting.after : waiting.before);
    }
}

/* Brings the term into the current module, which may have grown. `command->term` is that of a reduction just made. */
static bool resume_calculation(Tram *tram, const Command *command)
{
    Calculation *calculation = tram->calculation;
    Selection subject;
    if (command->term.tokens.count ? !run_start(tram, command) : !choose_subject(tram, command, &subject))
        return false;
    Module *module = tram->session->current.module;
    if (!calculation->term || !module_includes(module, calculation->module))
        return report_error(&tram->host, command->keyword.place, "there is no term here to rewrite: use 'start' first");
    if (!signature_of(module, &tram->host))
        return false;
    machine_enter(tram->machine, module, MODE_REDUCE);
    calculation->module = module;
    calculation->term = signature_import(module->signature, calculation->term);
    if (command->term.tokens.count)
        calculation->term = step_reduce(tram->machine, &tram->library->names, calculation->term);
    return true;
}

bool run_apply(Tram *tram, const Command *command)
{
    Calculation *calculation = tram->calculation;
    Stepper stepper = {tram, .step = command->step};
    if (!resume_calculation(tram, command) || !library_scope(tram->library, calculation->module, &stepper.scope))
        return false;
    const Signature *signature = stepper.signature = calculation->module->signature;
    const Pattern *term = signature_import(signature, calculation->term), **place = pick_subterm(&stepper, &term);
    if (place && command->step->action == ACTION_PRINT) {
        print_pattern(tram, "term ", signature, *place);
        return true;
    }
    if (!place || !act(&stepper, place))
        return false;
    if (!stepper.applied)
        report_warning(&tram->host, command->keyword.place, "this step does not apply, so the term stays as it was");
    if (stepper.condition) {
        text_add(&tram->transcript, "shifting focus to condition\n");
        PUSH(calculation->waiting, (Waiting){calculation->term, term});
    }
    if (stepper.applied)
        calculation->term = made_whole(signature, stepper.condition ? stepper.condition : term);
    resume_waiting_steps(tram);
    print_focus(tram);
    return true;
}
