/* Lowers values to terms. In a body, `Done:(f a), <add, x + 1>` becomes
 *
 *     both(pair(Done, apply(F, A)), settle(both(add, X + 1)))
 *
 * If other ranks may help, each of those two elements is left as a task instead: see tasks.h. */
#include "tram/coordinate/chemical/lowering.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/tasks.h"
#include "tram/syntax/reader.h"

/* Whether a solution is to take the value in as it is, so that it may be a task. */
typedef enum { AS_VALUE, AS_ELEMENT } Use;

static Lowered lower(Lowering *lowering, const Element *element, const Binding *scope, Use use);

const Binding *find_binding(const Binding *scope, Name name)
{
    while (scope && scope->name != name)
        scope = scope->outer;
    return scope;
}

const Pattern *lower_atom(Lowering *lowering, const Element *element, const Binding *scope)
{
    Lowered lowered = lower(lowering, element, scope, AS_VALUE);
    if (!lowered.is_many)
        return lowered.term;
    return builder_fail(lowering->builder, element->place,
                        "one atom is needed here, but this is a molecule: put it in a solution, between '<' and '>'");
}

static const Pattern *lower_elements(Lowering *lowering, Elements elements, const Binding *scope, Use use)
{
    Patterns terms = {0};
    EACH (element, elements)
        PUSH(terms, lower(lowering, element, scope, use).term);
    return joined_terms(lowering->builder, CORE_BOTH, terms.items, terms.count);
}

const Pattern *lower_molecule(Lowering *lowering, Elements elements, const Binding *scope)
{
    return lower_elements(lowering, elements, scope, AS_ELEMENT);
}

/* Operations. */

static bool is_connective(const Element *element)
{
    return element->kind == ELEMENT_OPERATION && is_one_of(element->name, "and or");
}

const Pattern *lower_truth(Lowering *lowering, const Element *element, const Binding *scope, const char *sign)
{
    element = element_unwrapped(element);
    const Pattern *term = lower_atom(lowering, element, scope);
    if (is_connective(element) ||
        (element->kind == ELEMENT_OPERATION && operation_of(element->name, element->parts.count)->is_test))
        return term;
    return primitive_term(lowering->builder, &operation_of(sign, 1)->primitive, 1, &term);
}

static Lowered lower_operation(Lowering *lowering, const Element *element, const Binding *scope)
{
    const char *sign = element->name;
    const Pattern *operands[2];
    EACH (part, element->parts)
        operands[part_index] =
            is_connective(element) ? lower_truth(lowering, part, scope, sign) : lower_atom(lowering, part, scope);
    const Primitive *primitive = is_connective(element) ? primitive_named(spells(sign, "and") ? "and-also" : "or-else")
                                                        : &operation_of(sign, element->parts.count)->primitive;
    return (Lowered){primitive_term(lowering->builder, primitive, element->parts.count, operands), spells(sign, "..")};
}

/* Names. */

/* A use within a rule counts as many. */
static size_t count_uses(const Element *element, Name name)
{
    stack_check();
    size_t count = element->kind == ELEMENT_NAME && element->name == name;
    EACH (part, element->parts)
        if (count < 2)
            count += count_uses(part, name);
    bool may_hide = element->kind == ELEMENT_LET && element->name == name;
    return may_hide || (count && element->kind == ELEMENT_RULE) ? 2 : count;
}

/* `let x = V in B` is `f(V)`, with `eq f(X) = B`. That is not needed if V is no work to copy, or is used once. */
static Lowered lower_let(Lowering *lowering, const Element *let, const Binding *scope, Use use)
{
    Builder *builder = lowering->builder;
    const Element *value = element_unwrapped(let->parts.items[0]), *body = let->parts.items[1];
    Binding *binding = NEW(Binding, let->name, .outer = scope);
    if (value->kind == ELEMENT_RULE) {
        binding->term = lower_rule(lowering, value, let->name, scope);
        binding->is_rule = true;
        return lower(lowering, body, binding, use);
    }
    const Binding *alias = value->kind == ELEMENT_NAME ? find_binding(scope, value->name) : NULL;
    binding->is_rule = alias && alias->is_rule;
    if (!binding->is_rule && value->kind != ELEMENT_LITERAL && count_uses(body, let->name) == 1) {
        binding->postponed = value;
        return lower(lowering, body, binding, use);
    }

    Lowered given = lower(lowering, value, scope, AS_VALUE);
    bool is_copied = binding->is_rule || !given.term->count;
    binding->term = is_copied ? given.term : builder_variable(builder->any);
    binding->is_many = given.is_many;
    Lowered result = lower(lowering, body, binding, use);
    if (is_copied)
        return result;
    Patterns variables = {0};
    PUSH(variables, binding->term);
    variables_add(&variables, result.term);
    const Generated *function = define_function(builder, variables, result.term);
    variables.items[0] = given.term;
    return (Lowered){term_applying(&function->declaration, variables.items), result.is_many};
}

static Lowered lower_name(Lowering *lowering, const Element *name, const Binding *scope)
{
    const Binding *binding = find_binding(scope, name->name);
    if (binding)
        return (Lowered){binding->term, binding->is_many};
    Lowered global = name->kind == ELEMENT_NAME ? lower_global(lowering, name->name) : (Lowered){0};
    return global.term ? global : (Lowered){report_unbound(lowering, name, scope, "name"), false};
}

/* Tasks. */

/* `place` is a resource, or any other atom if the task may run anywhere. */
static const Pattern *task_for(Lowering *lowering, const Pattern *term, const Pattern *place)
{
    Builder *builder = lowering->builder;
    Patterns operands = {0};
    PUSH(operands, builder_variable(builder->any));
    variables_add(&operands, term);
    const Pattern *number = builder_job(builder, operands, term);
    operands.items[0] = lowering->reactants;
    return core_term(builder, CORE_TASK, TERMS(number, tuple_term(builder, operands), place));
}

/* The first side of a pair, if that may be a resource. Else NULL. */
static const Pattern *place_of(const Builder *builder, const Element *element, const Pattern *term)
{
    if (!builder->chemistry->has_grid || element->kind != ELEMENT_PAIR)
        return NULL;
    const Pattern *first = term->arguments[0];
    return first->kind == PATTERN_VARIABLE || term_has_core(builder, first, CORE_RESOURCE) ? first : NULL;
}

/* For an atom that takes work to make. */
static const Pattern *scheduled(Lowering *lowering, const Element *element, const Pattern *term, Use use)
{
    Builder *builder = lowering->builder;
    const Pattern *place = place_of(builder, element, term);
    if (lowering->in_condition || !builder->chemistry->options.spreads)
        return term;
    if (place) {
        const Pattern *task = task_for(lowering, term, place);
        return use == AS_ELEMENT ? task : primitive_term(builder, &perform_primitive, 1, &task);
    }
    return use == AS_ELEMENT ? task_for(lowering, term, builder->truths[false]) : term;
}

/* Elements. */

static const Pattern *lower_solution(Lowering *lowering, const Element *solution, const Binding *scope)
{
    Builder *builder = lowering->builder;
    const Pattern *molecule = lower_molecule(lowering, solution->parts, scope);
    if (!solution->parts.count)
        return core_term(builder, CORE_SOLUTION, &molecule);
    lowering->work++;
    return primitive_term(builder, &settle_primitive, 1, &molecule);
}

static const Pattern *lower_pair(Lowering *lowering, const Element *pair, const Binding *scope)
{
    const Pattern *first = lower_atom(lowering, pair->parts.items[0], scope);
    return core_term(lowering->builder, CORE_PAIR, TERMS(first, lower_atom(lowering, pair->parts.items[1], scope)));
}

static Lowered lower_plain(Lowering *lowering, const Element *element, const Binding *scope)
{
    switch (element->kind) {
    case ELEMENT_LITERAL: return (Lowered){builder_literal(lowering->builder, element->literal), false};
    case ELEMENT_NAME:
    case ELEMENT_REST: return lower_name(lowering, element, scope);
    case ELEMENT_SOLUTION: return (Lowered){lower_solution(lowering, element, scope), false};
    case ELEMENT_PAIR: return (Lowered){lower_pair(lowering, element, scope), false};
    case ELEMENT_OPERATION: return lower_operation(lowering, element, scope);
    case ELEMENT_APPLICATION: return (Lowered){lower_call(lowering, element, scope), false};
    case ELEMENT_RULE: return (Lowered){lower_rule(lowering, element, NULL, scope), false};
    default:
        return (Lowered){builder_fail(lowering->builder, element->place, "only a pattern can give a name a type"),
                         false};
    }
}

static Lowered lower(Lowering *lowering, const Element *element, const Binding *scope, Use use)
{
    stack_check();
    element = element_unwrapped(element);
    const Binding *binding = element->kind == ELEMENT_NAME ? find_binding(scope, element->name) : NULL;
    if (binding && binding->postponed)
        return lower(lowering, binding->postponed, binding->outer, use);
    if (element->kind == ELEMENT_LET)
        return lower_let(lowering, element, scope, use);
    if (element->kind == ELEMENT_MOLECULE)
        return (Lowered){lower_elements(lowering, element->parts, scope, use), true};

    size_t work = lowering->work;
    Lowered lowered = lower_plain(lowering, element, scope);
    if (lowering->work > work && !lowered.is_many)
        lowered.term = scheduled(lowering, element, lowered.term, use);
    return lowered;
}

/* The machine forks the two halves of a batch, as it would any two recursive calls. */
static void define_perform_all(Builder *builder)
{
    const Pattern *left = builder_variable(builder->any), *right = builder_variable(builder->any);
    const Pattern *halves[] = {core_term(builder, CORE_PERFORM_ALL, &left),
                               core_term(builder, CORE_PERFORM_ALL, &right)};
    state_equation(builder,
                   core_term(builder, CORE_PERFORM_ALL, TERMS(core_term(builder, CORE_BOTH, TERMS(left, right)))),
                   core_term(builder, CORE_BOTH, halves), NULL);
    state_equation(builder, halves[0], primitive_term(builder, &attempt_primitive, 1, &left), NULL);
}

Chemistry *chemistry_of(const Element *element, ChemistryOptions options)
{
    options.used = modules_named(options.used, element);
    Chemistry *chemistry = NEW(Chemistry, options, .has_grid = element_names_grid(element));
    Builder *builder = builder_open(chemistry, element->place);
    Lowering *lowering = NEW(Lowering, builder, .reactants = builder->truths[false]);
    names_open(lowering);
    state_equation(builder, core_term(builder, CORE_MAIN, NULL), lower(lowering, element, NULL, AS_VALUE).term, NULL);
    define_perform_all(builder);
    names_close(lowering);
    return builder_close(builder, &start_primitive) ? chemistry : NULL;
}
