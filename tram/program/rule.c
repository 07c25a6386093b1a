#include "tram/program/rule.h"

#include "tram/module/pattern.h"
#include "tram/theory/primitive.h"

static const Primitive *primitive_of(const Pattern *pattern)
{
    return pattern->kind == PATTERN_APPLICATION ? pattern->declaration->attributes.primitive : NULL;
}

static bool has_role(const Pattern *pattern, Role role)
{
    return primitive_of(pattern) && primitive_of(pattern)->role == role;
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
    return has_role(condition, ROLE_MATCH) ||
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

/* Gives each new variable the next slot, counting from 1. */
static void bind(Map *slots, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE && !variable_is_constant(pattern->variable) &&
        !map_get(slots, pattern->variable) && slots->count < RULE_SLOT_LIMIT)
        map_put_number(slots, pattern->variable, slots->count + 1);
    for (size_t i = 0; i < pattern->count; i++)
        bind(slots, pattern->arguments[i]);
}

static const Variable *unbound(const Map *slots, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return map_get(slots, pattern->variable) || variable_is_constant(pattern->variable) ? NULL : pattern->variable;
    stack_check();
    /* These match for themselves. */
    if (has_role(pattern, ROLE_SEARCH) || has_role(pattern, ROLE_MATCH))
        return unbound(slots, pattern->arguments[has_role(pattern, ROLE_MATCH)]);
    const Variable *variable = NULL;
    for (size_t i = 0; !variable && i < pattern->count; i++)
        variable = unbound(slots, pattern->arguments[i]);
    return variable;
}

const Variable *axiom_unbound_variable(const Axiom *axiom)
{
    Map slots = {0};
    Patterns parts = {0};
    bind(&slots, axiom->left);
    split(axiom->condition, &parts);
    EACH (part, parts) {
        const Variable *variable = unbound(&slots, part);
        if (variable)
            return variable;
        if (has_role(part, ROLE_MATCH))
            bind(&slots, part->arguments[0]);
    }
    return unbound(&slots, axiom->unit ? axiom->right->arguments[1] : axiom->right);
}

/* The pattern is the rule's own copy. */
static const Pattern *number(const Map *slots, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE) {
        size_t slot = map_get_number(slots, pattern->variable);
        ((Pattern *)pattern)->slot = slot ? (uint8_t)(slot - 1) : SLOT_NONE;
    }
    for (size_t i = 0; i < pattern->count; i++)
        number(slots, pattern->arguments[i]);
    return pattern;
}

const Pattern *pattern_with_slots(const Signature *signature, const Pattern *pattern, Map *slots)
{
    bind(slots, pattern);
    return number(slots, signature_import(signature, pattern));
}

static bool suits_a_net(const Shape *shape)
{
    if (symbol_only_commutes(shape->symbol))
        return shape->arguments[0]->simple && shape->arguments[1]->simple;
    return shape->simple;
}

const Rule *rule_of(Store *store, const Axiom *axiom, bool standard, bool behavioural)
{
    const Signature *signature = store->signature;
    Rule *rule = NEW(Rule, .axiom = axiom, .standard = standard);
    Map slots = {0};
    rule->left = pattern_with_slots(signature, axiom->left, &slots);
    rule->condition = signature_import(signature, axiom->condition);
    rule->shape = shape_of(store, rule->left, rule->condition, true);
    rule->hidden = behavioural && signature->sorts.items[rule->left->sort].hidden;
    rule->general = rule->hidden || !suits_a_net(rule->shape);

    Patterns parts = {0};
    split(rule->condition, &parts);
    EACH (part, parts) {
        if (!has_role(part, ROLE_MATCH)) {
            PUSH(rule->conjuncts, (Conjunct){.term = number(&slots, part)});
            continue;
        }
        const Pattern *term = number(&slots, part->arguments[1]), *pattern = part->arguments[0];
        bind(&slots, pattern);
        PUSH(rule->conjuncts, (Conjunct){pattern, term, shape_of(store, number(&slots, pattern), pattern, false)});
        rule->general = true;
    }
    rule->right = signature_import(signature, axiom->right);
    if (axiom->unit) {
        bind(&slots, rule->right->arguments[0]);
        PUSH(rule->conjuncts, (Conjunct){.term = number(&slots, rule->right)});
        rule->right = rule->right->arguments[0];
        rule->general = true;
    }
    number(&slots, rule->right);
    rule->slot_count = (unsigned)slots.count;
    rule->condition_fragment = rule->condition ? NEW(Fragment, rule->condition, .slot_count = rule->slot_count) : NULL;
    rule->right_fragment = NEW(Fragment, rule->right, .slot_count = rule->slot_count);
    return rule;
}

static bool respects_behaviour(const Signature *signature, const Pattern *pattern)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++) {
        bool sees_state = signature->sorts.items[LAST(pattern->symbol->ranks).arguments[i]].hidden;
        if ((sees_state && !pattern->symbol->behavioural) || !respects_behaviour(signature, pattern->arguments[i]))
            return false;
    }
    return true;
}

bool rule_is_idle(const Signature *signature, const Rule *rule)
{
    const Shape *shape = rule->shape;
    if (symbol_combines(rule->left->symbol) && shape->count == 1 && shape->arguments[0]->kind == SHAPE_VARIABLE)
        return true;
    return rule->axiom->behavioural &&
           !(respects_behaviour(signature, rule->left) && respects_behaviour(signature, rule->right));
}

typedef struct {
    const Signature *signature;
    const Symbol *symbol;
    const Pattern *identity, *element;
    Map vanishing; /* the variables that take the identity */
} Collapse;

static bool collapses(Collapse *collapse, const Pattern *pattern)
{
    stack_check();
    if (pattern->symbol == collapse->symbol)
        return collapses(collapse, pattern->arguments[0]) && collapses(collapse, pattern->arguments[1]);
    if (pattern->kind == PATTERN_VARIABLE) {
        map_put(&collapse->vanishing, pattern->variable, pattern);
        return sort_at_most(collapse->signature, collapse->identity->sort, pattern->sort);
    }
    bool first = !collapse->element;
    collapse->element = pattern;
    return first && pattern->kind == PATTERN_APPLICATION;
}

static const Pattern *vanish(const Collapse *collapse, const Pattern *pattern)
{
    if (pattern && pattern->kind == PATTERN_VARIABLE && map_get(&collapse->vanishing, pattern->variable))
        return collapse->identity;
    if (!pattern || !pattern->count)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = vanish(collapse, pattern->arguments[i]);
    for (int i = 0; i < 2 && pattern->symbol == collapse->symbol; i++)
        if (copy->arguments[i] == collapse->identity)
            return copy->arguments[!i];
    return copy;
}

static bool contains(const Pattern *pattern, const Pattern *part)
{
    bool found = pattern_equal(pattern, part);
    for (size_t i = 0; !found && i < pattern->count; i++)
        found = contains(pattern->arguments[i], part);
    return found;
}

const Axiom *axiom_for_lone_element(const Signature *signature, const Axiom *axiom)
{
    const Symbol *symbol = signature_symbol(signature, axiom->left->declaration);
    if (!(symbol->theory & THEORY_MATCHES_IDENTITY))
        return NULL;
    Collapse collapse = {signature, symbol,
                         .identity = signature_import(signature, symbol->identity_source->attributes.identity)};
    if (!collapses(&collapse, signature_import(signature, axiom->left)) || !collapse.element)
        return NULL;
    Axiom *lone = duplicate(axiom, sizeof *axiom);
    lone->left = vanish(&collapse, collapse.element);
    lone->right = vanish(&collapse, signature_import(signature, axiom->right));
    lone->condition = vanish(&collapse, signature_import(signature, axiom->condition));
    /* An equation that gave back its own left side would never finish. */
    return !axiom->transition && contains(lone->right, lone->left) ? NULL : lone;
}
