/* A sort is refined if a membership gives it to a term that may lack it by the declarations. That spreads: with
 * `op half : Even -> Nat`, `half(4)` is a Nat only because 4 is Even, so Nat is refined too, and gets the equation
 *
 *     eq *member*(half(X), Nat) = *member*(X, Even) [owise] .
 *
 * This is the usual reading of membership equational logic as Horn logic (Meseguer, "Membership algebra as a logical
 * framework for equational specification", 1998). */
#include "tram/program/membership.h"
#include "tram/module/pattern.h"
#include "tram/support/collector.h"
#include "tram/theory/primitive.h"

static const Pattern *apply(const Memberships *memberships, const char *name, const Pattern *left, const Pattern *right)
{
    return pattern_join(memberships->signature, signature_internal(memberships->signature, name), left, right);
}

static const Pattern *truth(const Memberships *memberships)
{
    return pattern_apply(memberships->signature, memberships->signature->symbols[SYMBOL_TRUE], NULL);
}

static Pattern *new_variable(const Signature *signature, const char *name, SortId sort)
{
    return pattern_copy(pattern_of_variable(signature, NEW(Variable, name, signature_sort_numbered(signature, sort))));
}

static const Pattern *member(const Memberships *memberships, const Pattern *term, SortId sort)
{
    const Signature *signature = memberships->signature;
    return apply(memberships, "*member*", term, pattern_of_sort(signature, signature_sort_numbered(signature, sort)));
}

const Pattern *membership_test(const Memberships *memberships, const Pattern *term, SortId sort)
{
    return apply(memberships, "*equal*", member(memberships, term, sort), truth(memberships));
}

/* A least sort at or above this one that is not refined. The declarations give it to every term that has this one. */
static SortId widened(const Memberships *memberships, SortId sort)
{
    const Signature *signature = memberships->signature;
    SortId wide = sort_kind(signature, sort);
    for (SortId other = 1; other < (SortId)signature->sorts.count; other++)
        if (!memberships->refined[other] && sort_at_most(signature, sort, other) &&
            sort_at_most(signature, other, wide))
            wide = other;
    return wide;
}

/* Which sorts are refined. */

/* Some terms have the sort `least`, though the declarations give them only `declared`. */
static bool refine(Memberships *memberships, SortId least, SortId declared)
{
    const Signature *signature = memberships->signature;
    bool changed = false;
    for (SortId sort = 1; sort < (SortId)signature->sorts.count; sort++) {
        if (sort_at_most(signature, least, sort) && !sort_at_most(signature, declared, sort) &&
            !memberships->refined[sort])
            changed = memberships->refined[sort] = true;
    }
    return changed;
}

static SortId declared_result(const Memberships *memberships, const Symbol *symbol, const Overload *overload)
{
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++)
        sorts[i] = memberships->refined[overload->arguments[i]] ? widened(memberships, overload->arguments[i])
                                                                : overload->arguments[i];
    return symbol_sort(memberships->signature, symbol, sorts);
}

static void find_refined(Memberships *memberships)
{
    EACH (axiom, memberships->declared)
        refine(memberships, axiom->right->sort, axiom->left->sort);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (symbol, memberships->signature->own_symbols)
            EACH (overload, symbol->overloads)
                if (symbol->kind && !symbol->internal)
                    changed |= refine(memberships, overload.result, declared_result(memberships, symbol, &overload));
    }
}

/* The equations of `*member*`. */

static bool gives(const Memberships *memberships, const Symbol *symbol, const Overload *overload, SortId sort)
{
    const Signature *signature = memberships->signature;
    EACH (other, symbol->overloads)
        if (sort_at_most(signature, other.result, sort) &&
            sorts_at_most(signature, overload->arguments, other.arguments, symbol->arity) &&
            !sorts_at_most(signature, other.arguments, overload->arguments, symbol->arity))
            return false;
    return sort_at_most(signature, overload->result, sort);
}

static const Pattern *arguments_fit(const Memberships *memberships, const Pattern *const *arguments, unsigned count,
                                    const Overload *overload, bool swapped)
{
    const Pattern *all = NULL;
    for (unsigned i = count; i-- > 0;)
        all = apply(memberships, "*and*", membership_test(memberships, arguments[i], overload->arguments[i ^ swapped]),
                    all);
    return all;
}

/* One equation tries every declaration that is not within another, so a sequence is split only once: at its first
 * element. */
static void add_declarations(Memberships *memberships, const Symbol *symbol, SortId sort)
{
    const Signature *signature = memberships->signature;
    const Pattern **arguments = NEW_ARRAY(const Pattern *, symbol->arity), *any = NULL;
    for (unsigned i = 0; i < symbol->arity; i++) {
        SortId kind = sort_kind(signature, symbol->overloads.items[0].arguments[i]);
        if (!kind)
            return;
        Pattern *argument = new_variable(signature, format_string("X%u", i), kind);
        argument->is_element = !i;
        argument->is_not_identity = true;
        arguments[i] = argument;
    }
    bool needed = false;
    EACH (overload, symbol->overloads) {
        if (!gives(memberships, symbol, &overload, sort))
            continue;
        needed |= !sort_at_most(signature, declared_result(memberships, symbol, &overload), sort);
        bool lopsided = symbol->theory & THEORY_COMM && overload.arguments[0] != overload.arguments[1];
        for (int swapped = 0; swapped <= lopsided; swapped++)
            any = apply(memberships, "*or*", arguments_fit(memberships, arguments, symbol->arity, &overload, swapped),
                        any);
    }
    if (needed)
        PUSH(memberships->equations, NEW(Axiom, member(memberships, pattern_apply(signature, symbol, arguments), sort),
                                         any, .executable = true, .otherwise = true));
}

static void add_equations(Memberships *memberships, SortId sort)
{
    const Signature *signature = memberships->signature;
    EACH (axiom, memberships->declared)
        if (sort_at_most(signature, axiom->right->sort, sort) && !sort_at_most(signature, axiom->left->sort, sort))
            PUSH(memberships->equations,
                 NEW(Axiom, member(memberships, axiom->left, sort), truth(memberships), axiom->condition, axiom->label,
                     .executable = true, .place = axiom->place));
    EACH (symbol, signature->own_symbols)
        if (symbol->arity && symbol->kind == sort_kind(signature, sort) && !symbol->internal)
            add_declarations(memberships, symbol, sort);
}

const Memberships *memberships_of(const Module *module)
{
    const Signature *signature = module->signature;
    Memberships memberships = {.signature = signature};
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (axiom->membership && axiom->executable)
                PUSH(memberships.declared,
                     NEW(Axiom, signature_import(signature, axiom->left), signature_import(signature, axiom->right),
                         signature_import(signature, axiom->condition), axiom->label, .place = axiom->place));
    if (!memberships.declared.count)
        return NULL;
    memberships.refined = NEW_ARRAY(bool, signature->sorts.count);
    find_refined(&memberships);
    for (SortId sort = 1; sort < (SortId)signature->sorts.count; sort++)
        if (memberships.refined[sort])
            add_equations(&memberships, sort);
    return duplicate(&memberships, sizeof memberships);
}

/* Lowering. */

typedef struct {
    const Memberships *memberships;
    Map wider; /* for each variable that has been met in a pattern, the one that takes its place */
    const Pattern *condition;
} Lowering;

/* If not, a variable of the sort need not try every part of a sequence, as one of the wider sort would. */
static bool may_be_sequence(const Memberships *memberships, SortId sort)
{
    const Signature *signature = memberships->signature;
    EACH (axiom, memberships->declared)
        if (sort_at_most(signature, axiom->right->sort, sort) && (!axiom->left->symbol || axiom->left->symbol->theory))
            return true;
    for (; signature; signature = signature->base)
        EACH (symbol, signature->own_symbols)
            EACH (overload, symbol->overloads)
                if (symbol->theory & THEORY_ASSOC && sort_at_most(signature, overload.result, sort))
                    return true;
    return false;
}

/* The new name is the old one as it is written, after a space. */
const char *widened_name(const Signature *signature, const Variable *variable)
{
    return module_find_variable(signature->module, variable->name) == variable
               ? format_string(" %s", variable->name)
               : format_string(" %s:%s", variable->name, variable->sort->name);
}

static const Pattern *widen(Lowering *lowering, const Pattern *variable)
{
    const Memberships *memberships = lowering->memberships;
    const Signature *signature = memberships->signature;
    const Variable *old = variable->variable;
    Pattern *wider = new_variable(signature, widened_name(signature, old), widened(memberships, variable->sort));
    wider->is_element = !may_be_sequence(memberships, variable->sort);
    map_put(&lowering->wider, old, wider);
    lowering->condition =
        apply(memberships, "*and*", lowering->condition, membership_test(memberships, wider, variable->sort));
    return wider;
}

static const Pattern *lower(Lowering *lowering, const Pattern *term, bool is_pattern)
{
    const Memberships *memberships = lowering->memberships;
    if (term && term->kind == PATTERN_VARIABLE && memberships->refined[term->sort]) {
        const Pattern *wider = map_get(&lowering->wider, term->variable);
        return wider ? wider : is_pattern ? widen(lowering, term) : term;
    }
    if (!term || !term->count)
        return term;
    stack_check();
    Pattern *copy = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        copy->arguments[i] = lower(lowering, term->arguments[i], is_pattern);
    if (!is_pattern && symbol_has_role(term->symbol, ROLE_SORT_TEST) && memberships->refined[term->arguments[1]->sort])
        return membership_test(memberships, copy->arguments[0], term->arguments[1]->sort);
    signature_resolve(memberships->signature, copy);
    return copy;
}

/* The tests for the variables of a match come after it. */
static void lower_condition(Lowering *lowering, const Pattern *condition)
{
    const Memberships *memberships = lowering->memberships;
    const Symbol *symbol = condition->symbol;
    stack_check();
    if (symbol_has_role(symbol, ROLE_AND_ALSO)) {
        lower_condition(lowering, condition->arguments[0]);
        lower_condition(lowering, condition->arguments[1]);
        return;
    }
    const Pattern *before = lowering->condition, *conjunct;
    lowering->condition = NULL;
    if (symbol_has_role(symbol, ROLE_MATCH) || symbol_has_role(symbol, ROLE_REACH)) {
        const Pattern *term = lower(lowering, condition->arguments[1], false);
        conjunct = pattern_join(memberships->signature, symbol, lower(lowering, condition->arguments[0], true), term);
    } else {
        conjunct = lower(lowering, condition, false);
    }
    lowering->condition =
        apply(memberships, "*and*", before, apply(memberships, "*and*", conjunct, lowering->condition));
}

void memberships_lower(const Memberships *memberships, Axiom *axiom)
{
    Lowering lowering = {.memberships = memberships};
    axiom->left = lower(&lowering, axiom->left, true);
    if (axiom->condition)
        lower_condition(&lowering, axiom->condition);
    axiom->condition = lowering.condition;
    axiom->right = lower(&lowering, axiom->right, false);
}
