#include "tram/program/hazard.h"

#include "tram/module/pattern.h"
#include "tram/support/stack.h"
#include "tram/theory/primitive.h"

/* Tests. */

bool is_test(const Declaration *declaration)
{
    Name name = declaration->notation.name;
    const Primitive *primitive = declaration->attributes.primitive;
    return declaration->owner->standard &&
           (primitive ? primitive_is_test(primitive) : spells(name, "_ === _") || spells(name, "_ =/== _"));
}

bool has_test(const Pattern *term)
{
    if (!term || term->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_test(term->arguments[i]))
            return true;
    return term->symbol->primitive ? primitive_is_test(term->symbol->primitive) : is_test(term->declaration);
}

bool axiom_has_test(const Axiom *axiom)
{
    return axiom->otherwise || has_test(axiom->right) || has_test(axiom->condition);
}

bool module_has_test(const Module *module)
{
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (!member->standard && !axiom->proved_for && axiom_has_test(axiom))
                return true;
    return false;
}

/* Exceptions. The two equations may be of different modules, so their terms are compared by their declarations. */

static SortId sort_in(const Signature *signature, const Pattern *term)
{
    if (term->kind == PATTERN_VARIABLE)
        return signature_sort(signature, term->variable->sort);
    return term->kind == PATTERN_APPLICATION ? signature_sort(signature, term->declaration->result) : term->sort;
}

/* Whether `term` is `pattern` with a value for each variable. `values` has those that are known, and gets the rest. */
static bool is_instance(const Signature *signature, const Pattern *term, const Pattern *pattern, Map *values)
{
    if (pattern->kind == PATTERN_VARIABLE) {
        const Pattern *value = map_get(values, pattern->variable);
        if (value)
            return pattern_equal(value, term);
        if (signature && !sort_at_most(signature, sort_in(signature, term), sort_in(signature, pattern)))
            return false;
        map_put(values, pattern->variable, term);
        return true;
    }
    if (pattern->kind != PATTERN_APPLICATION || term->kind != PATTERN_APPLICATION)
        return pattern_equal(pattern, term);
    if (pattern->declaration->notation.name != term->declaration->notation.name || pattern->count != term->count)
        return false;
    if (signature &&
        signature_symbol(signature, pattern->declaration) != signature_symbol(signature, term->declaration))
        return false;
    stack_check();
    for (size_t i = 0; i < pattern->count; i++)
        if (!is_instance(signature, term->arguments[i], pattern->arguments[i], values))
            return false;
    return true;
}

/* `eq (A:Key = B:Key) = false`, to which `eq (X = X) = true` is the exception. Any other equation for `=` is taken to
 * agree with that one, as `eq (A = B) = (name(A) = name(B))` does. */
static bool denies_all_equalities(const Signature *signature, const Axiom *axiom)
{
    const Pattern *one = axiom->left->arguments[0], *other = axiom->left->arguments[1], *right = axiom->right;
    if (one->kind != PATTERN_VARIABLE || other->kind != PATTERN_VARIABLE || !right->symbol ||
        right->symbol->id != SYMBOL_FALSE)
        return false;
    return sort_at_most(signature, sort_in(signature, one), sort_in(signature, other)) ||
           sort_at_most(signature, sort_in(signature, other), sort_in(signature, one));
}

static bool is_equation(const Axiom *axiom)
{
    return axiom->executable && !axiom->transition && !axiom->membership && axiom->left->kind == PATTERN_APPLICATION;
}

static bool is_ground(const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (!is_ground(term->arguments[i]))
            return false;
    return term->kind != PATTERN_VARIABLE;
}

static bool is_catch_all(const Axiom *axiom)
{
    return is_equation(axiom) && !axiom->condition;
}

/* Where a catch-all computes its result, a special case is more often a lemma that agrees with it if it is added later,
 * or only restates it for smaller sorts. */
static bool may_be_lemma(const Axiom *special, const Axiom *general)
{
    if (!general->right->count || is_ground(general->right))
        return false;
    if (special->place.source != general->place.source || special->place.offset > general->place.offset)
        return true;
    return !special->condition && is_instance(NULL, general->left, special->left, &(Map){0});
}

bool is_exception(const Signature *signature, const Axiom *special, const Axiom *general)
{
    if (special == general || special->otherwise || !is_equation(special) || !is_catch_all(general) ||
        may_be_lemma(special, general))
        return false;
    if (spells(general->left->declaration->notation.name, "_ = _"))
        return signature && denies_all_equalities(signature, general);
    Map values = {0};
    return is_instance(signature, special->left, general->left, &values) &&
           !is_instance(signature, special->right, general->right, &values);
}

static bool has_exception(const Signature *signature, const Axiom *general, Equations others)
{
    EACH (other, others)
        if (is_exception(signature, other, general))
            return true;
    return false;
}

Equations possible_defaults(const Module *module)
{
    const Signature *signature = module->signature;
    Equations own = {0}, found = {0};
    Map by_symbol = {0};
    EACH (member, module->closure) {
        EACH (axiom, member->axioms) {
            if (!is_equation(axiom))
                continue;
            const Symbol *symbol = signature_symbol(signature, axiom->left->declaration);
            if (!map_get(&by_symbol, symbol))
                map_put(&by_symbol, symbol, NEW_ARRAY(Equations, 1));
            Equations *namesakes = map_get(&by_symbol, symbol);
            PUSH(*namesakes, axiom);
            if (!member->standard)
                PUSH(own, axiom);
        }
    }
    EACH (equation, own) {
        const Equations *others = map_get(&by_symbol, signature_symbol(signature, equation->left->declaration));
        if (equation->otherwise || (is_catch_all(equation) && has_exception(signature, equation, *others)))
            PUSH(found, equation);
    }
    return found;
}
