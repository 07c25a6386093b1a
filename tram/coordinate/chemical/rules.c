/* Lowers a rule to a constructor, which holds the values that it keeps, and to two functions. With `k` in scope,
 * `replace x::int, Sum:s by Sum:(s + k * x) if x < s` becomes the atom `rule(K)`, and
 *
 *     ceq test(rule(K), X, pair(Sum, S)) = tuple(S, K, X) if X < S .
 *     eq test(A, B, C) = false .
 *     eq body(S, K, X) = pair(Sum, S + K * X) .
 *
 * That X is an integer is left to a filter: see joins.c. This is lambda lifting (Johnsson, 1985). */
#include "tram/coordinate/chemical/lowering.h"
#include "tram/coordinate/chemical/operations.h"

typedef struct {
    Lowering *lowering;
    ChemicalRule *rule;
    const Pattern *self; /* a variable that stands for the rule, until it is known what that keeps */
    const Binding *scope;
    Patterns patterns; /* by position */
    Patterns own;      /* the variables that they bind */
    Requirements requirements;
} Lifting;

/* Patterns. */

static const Pattern *lower_pattern(Lifting *lifting, const Element *element);

static const Pattern *pattern_variable(Lifting *lifting, const Element *name)
{
    const Binding *binding = find_binding(lifting->scope, name->name);
    if (binding && variables_include(lifting->own, binding->term))
        return binding->term;
    const Builder *builder = lifting->lowering->builder;
    bool is_rest = name->kind == ELEMENT_REST;
    PUSH(lifting->own, builder_variable(is_rest ? builder->bag : builder->any));
    lifting->scope = NEW(Binding, name->name, LAST(lifting->own), is_rest, .outer = lifting->scope);
    return LAST(lifting->own);
}

static const Pattern *lower_typed(Lifting *lifting, const Element *typed)
{
    if (is_constant_name(typed->name))
        return builder_fail(lifting->lowering->builder, typed->place,
                            "'%s' starts with a capital, so it is a constant and takes no type", typed->name);
    const Pattern *variable = pattern_variable(lifting, typed);
    PUSH(lifting->requirements,
         (Requirement){lower_type(lifting->lowering, typed->parts.items[0], variable), .is_cheap = true});
    return variable;
}

static const Pattern *lower_pattern_name(Lifting *lifting, const Element *name)
{
    Lowering *lowering = lifting->lowering;
    const Binding *binding = find_binding(lifting->scope, name->name);
    if (binding)
        return binding->is_rule ? binding->term : pattern_variable(lifting, name);
    size_t work = lowering->work;
    Lowered global = lower_global(lowering, name->name);
    if (!global.term || global.is_many)
        return pattern_variable(lifting, name);
    if (lowering->work == work)
        return global.term;
    /* A constant that has an equation matches its value. */
    const Pattern *atom = builder_variable(lowering->builder->any);
    PUSH(lifting->own, atom);
    const Primitive *equal = &operation_of("==", 2)->primitive;
    PUSH(lifting->requirements,
         (Requirement){.test = primitive_term(lowering->builder, equal, 2, TERMS(atom, global.term))});
    return atom;
}

static const Pattern *lower_solution_pattern(Lifting *lifting, const Element *solution)
{
    Builder *builder = lifting->lowering->builder;
    Patterns parts = {0};
    size_t rests = 0;
    EACH (part, solution->parts) {
        const Element *element = element_unwrapped(part);
        if (element->kind == ELEMENT_REST && rests++)
            builder_fail(builder, element->place, "a solution has only one rest");
        PUSH(parts, element->kind == ELEMENT_REST
                        ? pattern_variable(lifting, element)
                        : core_term(builder, CORE_ONE, TERMS(lower_pattern(lifting, element))));
    }
    lifting->rule->has_choices |= parts.count > 1 && parts.count > rests;
    return core_term(builder, CORE_SOLUTION, TERMS(joined_terms(builder, CORE_BAG, parts.items, parts.count)));
}

static const Pattern *lower_pattern(Lifting *lifting, const Element *element)
{
    stack_check();
    Builder *builder = lifting->lowering->builder;
    element = element_unwrapped(element);
    switch (element->kind) {
    case ELEMENT_LITERAL: return builder_literal(builder, element->literal);
    case ELEMENT_NAME: return lower_pattern_name(lifting, element);
    case ELEMENT_TYPED: return lower_typed(lifting, element);
    case ELEMENT_SOLUTION: return lower_solution_pattern(lifting, element);
    case ELEMENT_PAIR: {
        const Pattern *first = lower_pattern(lifting, element->parts.items[0]);
        return core_term(builder, CORE_PAIR, TERMS(first, lower_pattern(lifting, element->parts.items[1])));
    }
    case ELEMENT_REST:
        return builder_fail(builder, element->place, "'%s' is a rest, so it must stand in a solution, as in <x, %s>",
                            element->name, element->name);
    case ELEMENT_APPLICATION:
        return builder_fail(builder, element->place, "a pattern cannot apply a function: is a ',' or a ':' missing?");
    case ELEMENT_RULE:
        return builder_fail(builder, element->place, "a pattern matches a rule by the name 'let' gave it");
    default:
        return builder_fail(builder, element->place,
                            "this is no pattern: match a variable, and say what it must be after 'if'");
    }
}

/* The condition. */

static void lower_requirements(Lifting *lifting, const Element *condition)
{
    stack_check();
    Lowering *lowering = lifting->lowering;
    condition = element_unwrapped(condition);
    const char *sign = condition->kind == ELEMENT_OPERATION ? condition->name : "";
    if (spells(sign, "and")) {
        EACH (part, condition->parts)
            lower_requirements(lifting, part);
        return;
    }
    size_t work = lowering->work;
    Requirement requirement = {.test = lower_truth(lowering, condition, lifting->scope, "and")};
    requirement.is_cheap = lowering->work == work;
    for (size_t i = 0; i < 2 && spells(sign, "=="); i++)
        requirement.sides[i] = requirement.test->arguments[i];
    PUSH(lifting->requirements, requirement);
}

/* What is kept. An atom that a reaction only puts back stays where it is, and so meets none of its old partners again.
 */

static bool restates(const Element *product, const Element *pattern)
{
    stack_check();
    product = element_unwrapped(product);
    pattern = element_unwrapped(pattern);
    if (pattern->kind == ELEMENT_TYPED)
        return product->kind == ELEMENT_NAME && product->name == pattern->name;
    if (product->kind != pattern->kind || product->name != pattern->name || product->literal != pattern->literal ||
        product->parts.count != pattern->parts.count)
        return false;
    EACH (part, pattern->parts)
        if (!restates(product->parts.items[part_index], part))
            return false;
    return true;
}

static void flatten(Elements *elements, const Element *element)
{
    stack_check();
    if (element->kind != ELEMENT_MOLECULE) {
        PUSH(*elements, element);
        return;
    }
    EACH (part, element->parts)
        flatten(elements, part);
}

/* The position whose atom the product is, if no other product has claimed it. Else NULL. */
static Position *restated_position(const Lifting *lifting, Elements patterns, const Element *product)
{
    Position *positions = lifting->rule->positions.items;
    const Binding *binding = product->kind == ELEMENT_NAME ? find_binding(lifting->scope, product->name) : NULL;
    if (binding && binding->term == lifting->self && !positions[POSITION_RULE].kept)
        return &positions[POSITION_RULE];
    EACH (pattern, patterns)
        if (!positions[pattern_index + 1].kept && restates(product, pattern))
            return &positions[pattern_index + 1];
    return NULL;
}

static const Pattern *lower_products(Lifting *lifting, Elements patterns)
{
    ChemicalRule *rule = lifting->rule;
    Position *positions = rule->positions.items;
    bool stays = positions[POSITION_RULE].kept = spells(rule->source->name, "replace");
    Elements all = {0}, fresh = {0};
    flatten(&all, rule->source->parts.items[RULE_PRODUCTS]);
    EACH (product, all) {
        Position *position = restated_position(lifting, patterns, product);
        if (position)
            position->kept = true;
        else
            PUSH(fresh, product);
    }
    if (all.count - fresh.count + stays < rule->positions.count)
        return lower_molecule(lifting->lowering, fresh, lifting->scope);

    /* If all were kept, the same reaction could happen again, and would never be tried. */
    for (size_t i = 0; i < rule->positions.count; i++)
        positions[i].kept = false;
    const Pattern *products = lower_molecule(lifting->lowering, all, lifting->scope);
    return stays ? core_term(lifting->lowering->builder, CORE_BOTH, TERMS(lifting->self, products)) : products;
}

/* The rule. */

/* Declares the constructor, and puts it in the place of `self`. */
static const Pattern *close_over(Lifting *lifting, const Pattern **products)
{
    Patterns variables = {0}, kept = {0};
    EACH (pattern, lifting->patterns)
        variables_add(&variables, pattern);
    EACH (requirement, lifting->requirements)
        variables_add(&variables, requirement.test);
    variables_add(&variables, *products);
    EACH (variable, variables)
        if (!variables_include(lifting->own, variable) && variable != lifting->self &&
            variable != lifting->lowering->reactants)
            PUSH(kept, variable);
    const Generated *constructor = declare_closure(lifting->lowering->builder, lifting->rule, kept.count);
    const Pattern *closure = term_applying(&constructor->declaration, kept.items);

    EACH (pattern, lifting->patterns)
        lifting->patterns.items[pattern_index] = term_replacing(pattern, lifting->self, closure);
    EACH (requirement, lifting->requirements) {
        Requirement *changed = &lifting->requirements.items[requirement_index];
        changed->test = term_replacing(requirement.test, lifting->self, closure);
        for (size_t i = 0; i < 2 && requirement.sides[i]; i++)
            changed->sides[i] = changed->test->arguments[i];
    }
    *products = term_replacing(*products, lifting->self, closure);
    return closure;
}

static void define_reaction(const Lifting *lifting, const Pattern *products)
{
    Builder *builder = lifting->lowering->builder;
    ChemicalRule *rule = lifting->rule;
    const Pattern *reactants = lifting->lowering->reactants;
    Patterns needed = {0}, values = {0};
    variables_add(&needed, products);
    EACH (variable, needed)
        if (variable != reactants)
            PUSH(values, variable);

    const Pattern *condition =
        conjoined_terms(builder, plan_joins(builder, rule, lifting->patterns, lifting->requirements));
    if (rule->has_choices)
        condition = primitive_term(builder, &holds_primitive, 1, condition ? &condition : &builder->truths[true]);
    rule->test =
        builder_mention(builder, define_test(builder, lifting->patterns, tuple_term(builder, values), condition));
    rule->defers = values.count < needed.count;
    if (rule->defers)
        PUSH(values, reactants);
    rule->body = builder_mention(builder, define_function(builder, values, products));
    rule->trial = builder->chemistry->jobs.count;
    PUSH(builder->chemistry->jobs, (ChemicalJob){rule->test, .is_trial = true});
}

static const Pattern *lift(Lifting *lifting)
{
    Lowering *lowering = lifting->lowering;
    ChemicalRule *rule = lifting->rule;
    Elements parts = rule->source->parts, patterns = {0};
    size_t work = lowering->work;
    flatten(&patterns, parts.items[RULE_PATTERNS]);
    PUSH(lifting->patterns, lifting->self);
    EACH (pattern, patterns)
        PUSH(lifting->patterns, lower_pattern(lifting, pattern));
    while (rule->positions.count < lifting->patterns.count)
        PUSH(rule->positions, (Position){0});

    lowering->in_condition = true;
    if (parts.count > RULE_CONDITION)
        lower_requirements(lifting, parts.items[RULE_CONDITION]);
    rule->may_be_costly = lowering->work > work;
    lowering->in_condition = false;
    const Pattern *products = lower_products(lifting, patterns), *closure = close_over(lifting, &products);
    rule->reactants = tuple_constructor(lowering->builder, rule->positions.count);
    if (!lowering->builder->failed)
        define_reaction(lifting, products);
    return closure;
}

const Pattern *lower_rule(Lowering *lowering, const Element *element, Name name, const Binding *scope)
{
    Builder *builder = lowering->builder;
    const ChemicalRule *outer_rule = builder->rule;
    Place outer_place = builder->place;
    size_t work = lowering->work;
    bool in_condition = lowering->in_condition;
    const Pattern *reactants = lowering->reactants;

    Lifting lifting = {lowering, NEW(ChemicalRule, element, .name = name ? name : "rule", .is_named = name),
                       builder_variable(builder->any), .scope = scope};
    if (name)
        lifting.scope = NEW(Binding, name, lifting.self, .is_rule = true, .outer = scope);
    builder->rule = lifting.rule;
    builder->place = element->place;
    lowering->reactants = builder_variable(builder->any);
    const Pattern *closure = lift(&lifting);

    builder->rule = outer_rule;
    builder->place = outer_place;
    lowering->work = work; /* to make a rule is no work, whatever it does later */
    lowering->in_condition = in_condition;
    lowering->reactants = reactants;
    return closure;
}
