#include "tram/program/lowering.h"
#include "tram/module/pattern.h"
#include "tram/program/membership.h"
#include "tram/program/numerals.h"
#include "tram/program/program.h"

static const Symbol *anywhere(const Signature *signature)
{
    return signature_internal(signature, "*anywhere*");
}

const Symbol *axiom_symbol(const Signature *signature, const Axiom *axiom)
{
    bool has_top = axiom->left->kind == PATTERN_APPLICATION;
    if (has_top && !(axiom->transition && pattern_is_numeral(signature, axiom->left)))
        return signature_symbol(signature, axiom->left->declaration);
    return axiom->transition ? anywhere(signature) : NULL;
}

static const Memberships *memberships_in(const Store *store)
{
    return program_of((Module *)store->signature->module, MODE_REDUCE)->memberships;
}

static void lower(Store *store, Axiom *axiom)
{
    if (memberships_in(store))
        memberships_lower(memberships_in(store), axiom);
    numerals_lower(store, &axiom->left, &axiom->condition);
}

const Axiom *axiom_lowered(Store *store, const Axiom *axiom)
{
    const Signature *signature = store->signature;
    if (!anywhere(signature))
        return axiom;
    Axiom *copy = duplicate(axiom, sizeof *axiom);
    const Symbol *symbol = axiom_symbol(signature, axiom);
    copy->left = signature_import(signature, axiom->left);
    copy->right = signature_import(signature, axiom->right);
    copy->condition = signature_import(signature, axiom->condition);
    if (copy->left->symbol != symbol)
        copy->left = pattern_apply(signature, symbol, &copy->left);
    lower(store, copy);
    return copy;
}

void goal_lower(Store *store, const Pattern **pattern, const Pattern **condition)
{
    Axiom goal = {pattern_apply(store->signature, anywhere(store->signature), pattern), .condition = *condition};
    lower(store, &goal);
    *pattern = goal.left->arguments[0];
    *condition = goal.condition;
}

const Pattern *input_lowered(Store *store, const Pattern *input)
{
    Axiom axiom = {.right = input};
    if (memberships_in(store))
        memberships_lower(memberships_in(store), &axiom);
    return axiom.right;
}
