#include "tram/prove/terms.h"

#include "tram/support/collector.h"

bool is_truth(const Pattern *term, bool truth)
{
    return term->kind == PATTERN_APPLICATION && term->symbol->id == (truth ? SYMBOL_TRUE : SYMBOL_FALSE);
}

bool axiom_is_absurd(const Axiom *axiom)
{
    return !axiom->transition && ((is_truth(axiom->left, true) && is_truth(axiom->right, false)) ||
                                  (is_truth(axiom->left, false) && is_truth(axiom->right, true)));
}

bool is_standard(const Pattern *term, const char *name)
{
    if (term->kind != PATTERN_APPLICATION || !spells(term->symbol->notation->name, name))
        return false;
    EACH (overload, term->symbol->overloads)
        if (overload.declaration->owner->standard)
            return true;
    return false;
}

bool is_constructed(const Pattern *term)
{
    return term->kind == PATTERN_LITERAL ||
           (term->kind == PATTERN_APPLICATION && term->declaration->attributes.constructor);
}

const Pattern *conclusion_of(const Pattern *term)
{
    while (is_standard(term, "_ implies _"))
        term = term->arguments[1];
    return term;
}

static bool is_variable(const Pattern *term)
{
    return term->kind == PATTERN_VARIABLE && !variable_is_constant(term->variable);
}

bool is_variable_of(const Pattern *term, const Sort *sort)
{
    return term->kind == PATTERN_VARIABLE && term->variable->sort == sort;
}

bool has_variable(const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_variable(term->arguments[i]))
            return true;
    return is_variable(term);
}

/* An error sort is known by any of the sorts below it. */
bool same_variable(const Variable *one, const Variable *other)
{
    return one->name == other->name && (one->sort == other->sort || (one->sort->proper && other->sort->proper));
}

bool names_variable(const char *word, const Variable *variable)
{
    size_t length = strlen(variable->name);
    if (strncmp(word, variable->name, length) != 0 || (word[length] && word[length] != ':'))
        return false;
    if (!word[length])
        return true;
    const char *sort = word + length + 1;
    length = strlen(variable->sort->name);
    return strncmp(sort, variable->sort->name, length) == 0 && (!sort[length] || sort[length] == '.');
}

static size_t index_of(Patterns variables, const Pattern *variable)
{
    size_t index = 0;
    while (index < variables.count && !same_variable(variables.items[index]->variable, variable->variable))
        index++;
    return index;
}

bool is_listed_variable(Patterns variables, const Pattern *variable)
{
    return index_of(variables, variable) < variables.count;
}

void collect_variables(const Pattern *term, Patterns *variables)
{
    if (!term)
        return;
    stack_check();
    if (is_variable(term) && !is_listed_variable(*variables, term))
        PUSH(*variables, term);
    for (size_t i = 0; i < term->count; i++)
        collect_variables(term->arguments[i], variables);
}

void substitution_bind(Substitution *substitution, const Pattern *variable, const Pattern *value)
{
    PUSH(substitution->variables, variable);
    PUSH(substitution->values, value);
}

const Pattern *substitute(const Signature *signature, const Pattern *term, Substitution substitution)
{
    if (!term || term->kind != PATTERN_APPLICATION) {
        size_t index = term && is_variable(term) ? index_of(substitution.variables, term) : SIZE_MAX;
        return signature_import(signature, index < substitution.values.count ? substitution.values.items[index] : term);
    }
    stack_check();
    Pattern *instance = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        instance->arguments[i] = substitute(signature, term->arguments[i], substitution);
    instance->symbol = signature_symbol(signature, term->declaration);
    signature_resolve(signature, instance);
    return instance;
}

Axiom substitute_axiom(const Signature *signature, Axiom axiom, Substitution substitution)
{
    axiom.left = substitute(signature, axiom.left, substitution);
    axiom.right = substitute(signature, axiom.right, substitution);
    axiom.condition = substitute(signature, axiom.condition, substitution);
    axiom.cached = false;
    return axiom;
}
