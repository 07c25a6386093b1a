#include "tram/program/rule.h"

#include "tram/program/collapse.h"
#include "tram/program/lowering.h"
#include "tram/program/slots.h"
#include "tram/theory/primitive.h"

#include <assert.h>

static const Primitive *primitive_of(const Pattern *pattern)
{
    return pattern->kind == PATTERN_APPLICATION ? pattern->declaration->attributes.primitive : NULL;
}

static bool has_role(const Pattern *pattern, Role role)
{
    return primitive_of(pattern) && primitive_of(pattern)->role == role;
}

static bool is_match(const Pattern *pattern)
{
    return has_role(pattern, ROLE_MATCH) || has_role(pattern, ROLE_REACH);
}

static bool is_conjunction(const Pattern *pattern)
{
    if (pattern->count != 2 || !pattern->declaration->owner->standard)
        return false;
    return has_role(pattern, ROLE_AND_ALSO) || spells(pattern->declaration->notation.name, "_ /\\ _") ||
           (primitive_of(pattern) && primitive_of(pattern)->shortcut == SHORTCUT_AND);
}

static bool binds(const Pattern *condition)
{
    stack_check();
    return is_match(condition) ||
           (is_conjunction(condition) && (binds(condition->arguments[0]) || binds(condition->arguments[1])));
}

/* A conjunction is taken apart only as far as it must be to reach each `:=`. */
static void split(const Pattern *condition, Patterns *parts)
{
    if (!condition)
        return;
    if (!is_conjunction(condition) || !binds(condition)) {
        PUSH(*parts, condition);
        return;
    }
    split(condition->arguments[0], parts);
    split(condition->arguments[1], parts);
}

static const Variable *unbound(const Slots *slots, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return slots_find(slots, pattern) != SLOT_NONE || variable_is_constant(pattern->variable) ? NULL
                                                                                                  : pattern->variable;
    stack_check();
    /* These match for themselves. */
    if (has_role(pattern, ROLE_SEARCH) || is_match(pattern))
        return unbound(slots, pattern->arguments[is_match(pattern)]);
    const Variable *variable = NULL;
    for (size_t i = 0; !variable && i < pattern->count; i++)
        variable = unbound(slots, pattern->arguments[i]);
    return variable;
}

const Variable *axiom_unbound_variable(const Axiom *axiom)
{
    Slots slots = {0};
    Patterns parts = {0};
    slots_add(&slots, axiom->left);
    split(axiom->condition, &parts);
    EACH (part, parts) {
        const Variable *variable = unbound(&slots, part);
        if (variable)
            return variable;
        if (is_match(part))
            slots_add(&slots, part->arguments[0]);
    }
    return unbound(&slots, axiom->unit ? axiom->right->arguments[1] : axiom->right);
}

static bool suits_a_net(const CompiledPattern *compiled)
{
    if (symbol_only_commutes(compiled->symbol))
        return compiled->arguments[0]->simple && compiled->arguments[1]->simple;
    return compiled->simple;
}

static bool respects_behaviour(const Signature *signature, const Pattern *pattern)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++) {
        bool sees_state = signature->sorts.items[LAST(pattern->symbol->overloads).arguments[i]].hidden;
        if ((sees_state && !pattern->symbol->behavioural) || !respects_behaviour(signature, pattern->arguments[i]))
            return false;
    }
    return true;
}

static bool is_idle(const Signature *signature, const Rule *rule)
{
    const CompiledPattern *compiled = rule->compiled_left;
    if (symbol_combines(rule->left->symbol) && compiled->count == 1 &&
        compiled->arguments[0]->kind == COMPILED_VARIABLE && compiled->arguments[0]->multiplicity < 2)
        return true;
    return rule->axiom->behavioural &&
           !(respects_behaviour(signature, rule->left) && respects_behaviour(signature, rule->right));
}

static Conjunct conjunct_of(Store *store, const Pattern *part)
{
    if (!is_match(part))
        return (Conjunct){.term = part};
    return (Conjunct){part->arguments[0], part->arguments[1], compile_binding_pattern(store, part->arguments[0]),
                      .reaches = has_role(part, ROLE_REACH)};
}

const Rule *rule_of_condition(Store *store, const Pattern *condition, size_t slot_count)
{
    Rule *rule = NEW(Rule, .condition = condition, .slot_count = (unsigned)slot_count);
    Patterns parts = {0};
    split(condition, &parts);
    EACH (part, parts)
        PUSH(rule->conjuncts, conjunct_of(store, part));
    return rule;
}

const Rule *rule_of(Store *store, const Axiom *axiom, bool standard, bool behavioural)
{
    const Signature *signature = store->signature;
    Rule *rule = NEW(Rule, .axiom = axiom, .standard = standard);
    axiom = axiom_lowered(store, axiom);
    Slots slots = {0};
    rule->left = pattern_with_slots(signature, axiom->left, &slots);
    rule->condition = signature_import(signature, axiom->condition);
    rule->compiled_left =
        compile_left_side(store, rule->left, rule->condition, collapses_of(store, axiom), !axiom->transition);
    rule->hidden = behavioural && signature->sorts.items[rule->left->sort].hidden;
    rule->general = rule->hidden || !suits_a_net(rule->compiled_left);

    Patterns parts = {0};
    split(rule->condition, &parts);
    EACH (part, parts) {
        slots_mark(&slots, part);
        if (is_match(part)) {
            slots_add(&slots, part->arguments[0]);
            slots_mark(&slots, part->arguments[0]);
            rule->general = true;
        }
        PUSH(rule->conjuncts, conjunct_of(store, part));
    }
    rule->right = signature_import(signature, axiom->right);
    if (axiom->unit) {
        slots_add(&slots, rule->right->arguments[0]);
        PUSH(rule->conjuncts, (Conjunct){.term = slots_mark(&slots, rule->right)});
        rule->right = rule->right->arguments[0];
        rule->general = true;
    }
    slots_mark(&slots, rule->right);
    rule->slot_count = (unsigned)slots.variables.count;
    assert(rule->slot_count <= RULE_SLOT_LIMIT);
    EACH (conjunct, rule->conjuncts)
        rule->conjuncts.items[conjunct_index].fragment = NEW(Fragment, conjunct.term, .slot_count = rule->slot_count);
    rule->right_fragment = NEW(Fragment, rule->right, .slot_count = rule->slot_count);
    rule->idle = is_idle(signature, rule);
    return rule;
}
