#include "tram/command/explore/apply.h"

#include "tram/command/event.h"
#include "tram/command/last_result.h"
#include "tram/command/reduce.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/module/pattern.h"
#include "tram/prove/terms.h"
#include "tram/stepper/step.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/retract.h"
#include "tram/syntax/step_draft.h"

#include <stdlib.h>

typedef struct {
    Tram *tram;
    Calculation *calculation;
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
    if (sort_comes_first(signature)) {
        print_line(tram, signature, term_of_pattern(term));
        return;
    }
    print_argument(&tram->transcript, signature, term_of_pattern(term));
    text_format(&tram->transcript, " : %s\n", signature->sorts.items[term->sort].name);
}

static void print_focus(Tram *tram, const Calculation *calculation)
{
    const Signature *signature = calculation->module->signature;
    size_t depth = calculation->waiting.count;
    const char *mark = sort_comes_first(signature) ? "" : "-- ";
    print_pattern(tram, depth ? format_string("%scondition(%zu) ", mark, depth) : "result ", signature,
                  calculation->term);
}

/* Choosing the subterm. */

/* CafeOBJ only warns of a part that is not there. */
static void report_missing_part(const Stepper *stepper, const Pick *pick)
{
    const char *advice = pick->kind == PICK_RUN   ? ": brackets pick the elements of an assoc operator"
                         : pick->kind == PICK_SET ? ": braces pick the elements of an assoc comm operator"
                                                  : "";
    if (sort_comes_first(stepper->signature))
        report_error(stepper->scope.host, pick->place, "the term has no such part%s", advice);
    else
        report_warning(stepper->scope.host, pick->place, "the term has no such part%s", advice);
}

/* It changes the term at `place`, which is a copy. */
static const Pattern **pick_subterm(const Stepper *stepper, const Pattern **place)
{
    for (size_t i = stepper->step->picks.count; place && i-- > 0;) {
        const Pick *pick = &stepper->step->picks.items[i];
        place = pick_part(stepper->signature, pick->kind == PICK_CHOSEN ? &stepper->calculation->chosen : pick, place);
        if (!place)
            report_missing_part(stepper, pick);
    }
    return place;
}

const Pattern *chosen_subterm(const Calculation *calculation)
{
    const Pattern *term = calculation->term;
    EACH (number, calculation->chosen.numbers) {
        if (number > term->count)
            break;
        term = term->arguments[number - 1];
    }
    return term;
}

/* Choosing the equation. */

/* It counts the module's own equations, and then its transitions. */
static const Axiom *axiom_numbered(const Module *module, size_t number)
{
    for (int transitions = 0; transitions < 2; transitions++)
        EACH (member, module->closure)
            EACH (axiom, member->axioms)
                if (axiom->transition == transitions && module_is_layer_of(member, module) && --number == 0)
                    return axiom;
    return NULL;
}

/* A label may be that of an imported axiom. */
static const Axiom *axiom_named(const Module *module, Name name)
{
    char *end;
    size_t number = strtoul(name, &end, 10);
    const Axiom *numbered = *end ? NULL : axiom_numbered(module, number), *labelled = NULL;
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (axiom_has_label(axiom, name))
                labelled = axiom;
    return numbered ? numbered : labelled;
}

static const Variable *variable_named(const Pattern *pattern, Name name)
{
    if (!pattern || pattern->kind == PATTERN_VARIABLE)
        return pattern && names_variable(name, pattern->variable) ? pattern->variable : NULL;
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

/* NULL if the equation does not apply there. */
static const Pattern *rewritten(Stepper *stepper, const Pattern *term)
{
    Machine *machine = stepper->tram->machine;
    Outcome outcome = step_rewrite(machine, stepper->scope.names, &stepper->equation, term);
    if (outcome.condition && stepper->tram->switches->reduces_conditions)
        return is_truth(step_reduce(machine, stepper->scope.names, outcome.condition), true) ? outcome.result : NULL;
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
            rewrite_at(stepper, &((Pattern *)*place)->arguments[i]);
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
        machine_enter(stepper->tram->machine, stepper->scope.module,
                      stepper->step->executes      ? MODE_EXECUTE
                      : stepper->step->behavioural ? MODE_BEHAVIOURAL
                                                   : MODE_REDUCE);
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

/* Takes a step on a copy of the term, in which `place` is. */
static bool take_step(Stepper *stepper, const Pattern **whole, const Pattern **place)
{
    Tram *tram = stepper->tram;
    Calculation *calculation = stepper->calculation;
    if (!act(stepper, place))
        return false;
    if (!stepper->applied)
        report_warning(&tram->host, tram->place, "this step does not apply, so the term stays as it was");
    if (stepper->condition) {
        text_add(&tram->transcript, "shifting focus to condition\n");
        PUSH(calculation->waiting, (Waiting){calculation->term, *whole});
        calculation->chosen = (Pick){0};
    }
    if (stepper->applied)
        calculation->term = made_whole(stepper->signature, stepper->condition ? stepper->condition : *whole);
    return true;
}

static bool has_settled_condition(const Calculation *calculation)
{
    return calculation->waiting.count && (is_truth(calculation->term, true) || is_truth(calculation->term, false));
}

/* A condition that has become true or false gives way to the step that waited for it. */
static void resume_waiting_step(Tram *tram, Calculation *calculation)
{
    const Signature *signature = calculation->module->signature;
    bool holds = is_truth(calculation->term, true);
    text_format(&tram->transcript, "%scondition is %s\n", sort_comes_first(signature) ? "" : "-- ",
                holds ? "satisfied, applying rule" : "not satisfied, rule not applied");
    Waiting waiting = calculation->waiting.items[--calculation->waiting.count];
    calculation->term = made_whole(signature, holds ? waiting.after : waiting.before);
    calculation->chosen = (Pick){0};
}

/* Brings the term into the module, which may have grown since. */
static bool open_stepper(Stepper *stepper, Module *module)
{
    Tram *tram = stepper->tram;
    Calculation *calculation = stepper->calculation;
    if (!calculation || !calculation->term || !module_includes(module, calculation->module)) {
        report_error(&tram->host, tram->place, "there is no term here to rewrite: use 'start' first");
        return false;
    }
    if (!library_scope(tram->library, module, &stepper->scope))
        return false;
    machine_enter(tram->machine, module, MODE_REDUCE);
    stepper->signature = module->signature;
    calculation->module = module;
    calculation->term = signature_import(module->signature, calculation->term);
    return true;
}

/* OBJ3. */

bool run_start(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *term = read_input(tram, command, &subject);
    if (term)
        *tram->calculation = (Calculation){subject.module, .term = term};
    return term;
}

/* `command->term` is that of a reduction just made. */
bool run_apply(Tram *tram, const Command *command)
{
    Calculation *calculation = tram->calculation;
    Stepper stepper = {tram, calculation, .step = command->step};
    if (command->term.tokens.count ? !run_start(tram, command) : !choose_subject(tram, command, &(Selection){0}))
        return false;
    if (!open_stepper(&stepper, tram->session->current.module))
        return false;
    if (command->term.tokens.count)
        calculation->term = step_reduce(tram->machine, &tram->library->names, calculation->term);
    const Pattern *term = signature_import(stepper.signature, calculation->term);
    const Pattern **place = pick_subterm(&stepper, &term);
    if (place && command->step->action == ACTION_PRINT) {
        print_pattern(tram, "term ", stepper.signature, *place);
        return true;
    }
    if (!place || !take_step(&stepper, &term, place))
        return false;
    while (has_settled_condition(calculation))
        resume_waiting_step(tram, calculation);
    print_focus(tram, calculation);
    return true;
}

/* CafeOBJ. */

bool run_set_term(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *term = read_input(tram, command, &subject);
    if (term)
        remember_term(tram, subject, term);
    return term;
}

/* Each `apply` resumes one waiting step at most. */
static bool step_in_cafeobj(Stepper *stepper)
{
    Calculation *calculation = stepper->calculation;
    StepAction action = stepper->step->action;
    const Pattern *term = signature_import(stepper->signature, calculation->term);
    const Pattern **place = pick_subterm(stepper, &term);
    if (action == ACTION_CHOOSE) {
        if (place) {
            calculation->term = signature_import(stepper->signature, term);
            calculation->chosen = pick_path_to(&term, place);
        }
        return true;
    }
    if (place && action == ACTION_PRINT)
        print_pattern(stepper->tram, "term ", stepper->signature, *place);
    else if (place && !take_step(stepper, &term, place))
        return false;
    print_focus(stepper->tram, calculation);
    if (has_settled_condition(calculation)) {
        resume_waiting_step(stepper->tram, calculation);
        print_focus(stepper->tram, calculation);
    }
    return true;
}

/* Every rank needs the term, but only one shows the searches that it takes. */
bool run_step(Tram *tram, const Command *command)
{
    Selection subject;
    if (!choose_subject(tram, command, &subject))
        return false;
    Stepper stepper = {tram, last_calculation(tram, subject), .step = command->step};
    tram->events->replaying = tram->spans->hooks.action != SECTION_RUN;
    bool good = open_stepper(&stepper, subject.module) && step_in_cafeobj(&stepper);
    tram->events->replaying = false;
    return good;
}

bool calculation_shows(Tram *tram, const Command *command)
{
    Name what = command->words.count == 1 ? command->words.items[0].name : "";
    if (!is_one_of(what, "term subterm") || !command->may_end_with_module || !tram->session->current.module)
        return false;
    const Calculation *calculation = last_calculation(tram, tram->session->current);
    const Signature *signature = calculation ? signature_of(calculation->module, &tram->host) : NULL;
    if (signature)
        print_pattern(
            tram, "term ", signature,
            signature_import(signature, spells(what, "term") ? calculation->term : chosen_subterm(calculation)));
    return signature;
}
