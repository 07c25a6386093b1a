/* Checks that each variable of a process has a value or is a formal, and that each action stands where it can. */
#include "tram/coordinate/linda/form.h"

#include "tram/coordinate/linda/linda.h"
#include "tram/syntax/printer.h"

typedef struct {
    const TramHost *host;
    const Signature *signature;
    const ProcessText *origin;
    Slots scope;
} Checker;

static bool check_term(Checker *checker, const Pattern *term);

static Place place_of(const Checker *checker, const Pattern *part)
{
    return process_text_place(checker->origin, part);
}

static const char *name_of_top(const Pattern *application)
{
    return notation_spelling(application->symbol->notation);
}

/* Whether a tuple cannot be expected to hold the operator, since it would have been reduced away. */
static bool is_computed(const Signature *signature, const Symbol *symbol)
{
    if (symbol->primitive || verb_of(symbol) >= VERB_THEN)
        return true;
    EACH (overload, symbol->overloads)
        if (overload.declaration->attributes.constructor || symbol->theory)
            return false;
    EACH (module, signature->module->closure)
        EACH (axiom, module->axioms)
            if (axiom->executable && !axiom->transition && axiom->left->kind == PATTERN_APPLICATION &&
                signature_symbol(signature, axiom->left->declaration) == symbol)
                return true;
    return false;
}

static bool check_template(Checker *checker, const Pattern *template)
{
    const Pattern *formal = first_formal(&checker->scope, template);
    if (!formal)
        return check_term(checker, template);
    if (template != formal && is_computed(checker->signature, template->symbol))
        return report_error(checker->host, place_of(checker, formal),
                            "'%s' has no value here, and cannot be a formal: '%s' is computed, not matched",
                            formal->variable->name, name_of_top(template));
    for (size_t i = 0; i < template->count; i++)
        if (!check_template(checker, template->arguments[i]))
            return false;
    return true;
}

static bool check_result(Checker *checker, const Pattern *action, const Pattern *result)
{
    const Signature *signature = checker->signature;
    SortId wanted = LAST(action->symbol->overloads).arguments[action->count - 1];
    if (result->kind != PATTERN_VARIABLE)
        return report_error(checker->host, place_of(checker, action), "the last argument of '%s' must be a variable",
                            name_of_top(action));
    if (!first_formal(&checker->scope, result))
        return report_error(checker->host, place_of(checker, result),
                            "'%s' has a value already, so '%s' cannot bind it: take another variable",
                            result->variable->name, name_of_top(action));
    if (!sort_at_most(signature, wanted, result->sort))
        return report_error(checker->host, place_of(checker, result), "'%s' is a %s, but '%s' may give any %s",
                            result->variable->name, signature->sorts.items[result->sort].name, name_of_top(action),
                            signature->sorts.items[wanted].name);
    return true;
}

static bool check_action(Checker *checker, const Pattern *action)
{
    ActionParts parts = action_parts(action);
    for (unsigned i = 0; i < parts.space_count; i++)
        if (!check_term(checker, action->arguments[i]))
            return false;
    return (!parts.template || check_template(checker, parts.template)) &&
           (!parts.result || check_result(checker, action, parts.result));
}

static bool check_binding_form(Checker *checker, const Pattern *form)
{
    size_t outer = checker->scope.variables.count;
    if (!check_action(checker, form->arguments[0]))
        return false;
    action_bind(form->arguments[0], &checker->scope);
    bool good = check_term(checker, form->arguments[1]);
    checker->scope.variables.count = outer;
    return good && (form->count == 2 || check_term(checker, form->arguments[2]));
}

static bool check_term(Checker *checker, const Pattern *term)
{
    stack_check();
    if (term->kind == PATTERN_VARIABLE && first_formal(&checker->scope, term))
        return report_error(checker->host, place_of(checker, term),
                            "'%s' has no value here, and only a template can have a formal", term->variable->name);
    if (is_binding_form(checker->signature, term))
        return check_binding_form(checker, term);

    Verb verb = verb_of(term->symbol);
    if (verb_probes(verb))
        return report_error(checker->host, place_of(checker, term),
                            "'%s' can only be the whole test of an 'if' between processes", name_of_top(term));
    if (verb_may_bind(verb))
        return check_action(checker, term);
    for (unsigned i = 0; i < term->count; i++)
        if (!is_foreign_pattern(term, i) && !check_term(checker, term->arguments[i]))
            return false;
    return true;
}

bool process_text_check(const TramHost *host, const Signature *signature, const ProcessText *origin)
{
    Checker checker = {host, signature, origin, process_text_scope(origin)};
    return check_term(&checker, origin->right) && (!origin->condition || check_term(&checker, origin->condition));
}

bool linda_check_axiom(const TramHost *host, const Signature *signature, const Axiom *axiom)
{
    ProcessText origin = process_text_of(signature, axiom);
    return process_text_check(host, signature, &origin);
}
