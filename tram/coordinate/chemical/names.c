/* The names that no rule or `let` binds: constants, types, and the operators of the modules that are used.
 *
 * A function is a value, so it is a constant too, and one operator applies them all. `op fib : Int -> Int` gives
 *
 *     eq apply(fib, X:Int) = invoke(7, tuple(X)) .       where job 7 is `fib(X)`
 *     eq apply(F, X) = refuse(tuple(F, X)) .
 *
 * Only a function that the text names gets such an equation, so no other weighs on the plan. */
#include "tram/coordinate/chemical/grid.h"
#include "tram/coordinate/chemical/lowering.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/tasks.h"
#include "tram/syntax/reader.h"

static void collect_names(Map *names, const Element *element)
{
    stack_check();
    if (element->kind == ELEMENT_NAME)
        map_put(names, element->name, element->name);
    EACH (part, element->parts)
        collect_names(names, part);
}

static bool has_named_sort(const Module *module, const Map *names)
{
    EACH (member, module->closure)
        EACH (sort, member->sorts)
            if (!member->standard && map_get(names, sort->name))
                return true;
    return false;
}

/* A module follows the rules of one language, in the order of equations and in what is lazy. So a language of which
 * the element names nothing is left out, and then has no say in that. */
Modules modules_named(Modules used, const Element *element)
{
    Map names = {0}, languages = {0};
    collect_names(&names, element);
    EACH (module, used) {
        bool is_named = has_named_sort(module, &names);
        EACH (declaration, module->declarations)
            is_named |= map_get(&names, declaration->notation.name) != NULL;
        if (is_named)
            map_put(&languages, module->language, module);
    }
    Modules named = {0};
    EACH (module, used)
        if (!languages.count || map_get(&languages, module->language))
            PUSH(named, module);
    return named;
}

void names_open(Lowering *lowering)
{
    Modules used = lowering->builder->chemistry->options.used;
    /* Of two that fit, the later module's is applied. */
    for (size_t i = used.count; i-- > 0;) {
        EACH (declaration, used.items[i]->declarations) {
            if (declaration->notation.holes)
                continue;
            Declarations *namesakes = map_get(&lowering->declarations, declaration->notation.name);
            if (!namesakes)
                map_put(&lowering->declarations, declaration->notation.name, namesakes = NEW_ARRAY(Declarations, 1));
            PUSH(*namesakes, declaration);
        }
    }
}

static Declarations declarations_named(const Lowering *lowering, Name name)
{
    const Declarations *namesakes = map_get(&lowering->declarations, name);
    return namesakes ? *namesakes : (Declarations){0};
}

/* Functions. */

static const Declaration *applier(Lowering *lowering, size_t count)
{
    count = count < VARIABLES_MOST ? count : VARIABLES_MOST;
    if (!lowering->appliers[count]) {
        Generated *generated = (Generated *)declare_function(lowering->builder, "apply", count + 1);
        generated->rule = NULL;
        lowering->appliers[count] = generated;
    }
    return &lowering->appliers[count]->declaration;
}

void names_close(Lowering *lowering)
{
    Builder *builder = lowering->builder;
    Patterns variables = {0};
    for (size_t count = 0; count < VARIABLES_MOST; count++) {
        PUSH(variables, builder_variable(builder->any));
        if (lowering->appliers[count])
            state_equation(builder, term_applying(applier(lowering, count), variables.items),
                           primitive_term(builder, &refuse_primitive, 1, TERMS(tuple_term(builder, variables))), NULL);
    }
}

static void state_call(Lowering *lowering, const Pattern *function, const Declaration *declaration)
{
    Builder *builder = lowering->builder;
    Patterns arguments = {0}, operands = {0};
    PUSH(operands, function);
    for (unsigned i = 0; i < declaration->arity; i++) {
        PUSH(arguments, builder_variable(declaration->arguments[i]));
        PUSH(operands, LAST(arguments));
    }
    const Pattern *job = builder_job(builder, arguments, term_applying(declaration, arguments.items));
    state_equation(builder, term_applying(applier(lowering, declaration->arity), operands.items),
                   primitive_term(builder, &invoke_primitive, 2, TERMS(job, tuple_term(builder, arguments))), NULL);
}

/* The atom that the name stands for. */
static const Pattern *constant_named(Lowering *lowering, Name name)
{
    Builder *builder = lowering->builder;
    const Generated *known = map_get(&lowering->constants, name);
    if (known)
        return term_applying(&known->declaration, NULL);
    map_put(&lowering->constants, name, known = declare_constructor(builder, name, 0));
    const Pattern *constant = term_applying(&known->declaration, NULL);
    Declarations declarations = declarations_named(lowering, name);
    EACH (declaration, declarations)
        state_call(lowering, constant, declaration);
    if (grid_function(name)) {
        const Pattern *resource = builder_variable(builder->any);
        state_equation(builder, term_applying(applier(lowering, 1), TERMS(constant, resource)),
                       primitive_term(builder, grid_function(name), 1, &resource), NULL);
    }
    return constant;
}

static bool has_equation(const Module *module, const Declaration *constant)
{
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (axiom->left->kind == PATTERN_APPLICATION && !axiom->left->count &&
                axiom->left->declaration->notation.name == constant->notation.name)
                return true;
    return constant->attributes.primitive;
}

static const Pattern *module_constant(Lowering *lowering, const Declaration *constant)
{
    if (!has_equation(lowering->builder->chemistry->module, constant))
        return term_applying(constant, NULL);
    lowering->work++;
    return term_applying(applier(lowering, 0), TERMS(constant_named(lowering, constant->notation.name)));
}

Lowered lower_global(Lowering *lowering, Name name)
{
    Builder *builder = lowering->builder;
    Declarations declarations = declarations_named(lowering, name);
    EACH (declaration, declarations)
        if (!declaration->arity)
            return (Lowered){module_constant(lowering, declaration), false};
    if (is_one_of(name, "true false"))
        return (Lowered){builder->truths[spells(name, "true")], false};
    if (!declarations.count && spells(name, "grid"))
        return (Lowered){primitive_term(builder, &grid_primitive, 1, builder->truths), true};
    if (!declarations.count && is_resource_name(name))
        return (Lowered){core_term(builder, CORE_RESOURCE, TERMS(pattern_of_literal(literal_read(name + 1)))), false};
    return (Lowered){declarations.count || is_constant_name(name) ? constant_named(lowering, name) : NULL, false};
}

static const Pattern *function_named(Lowering *lowering, const Element *name, size_t count, const Binding *scope)
{
    Declarations declarations = declarations_named(lowering, name->name);
    size_t arity = declarations.count ? declarations.items[0]->arity : 1;
    EACH (declaration, declarations)
        arity = declaration->arity == count ? count : arity;
    if (!declarations.count && !grid_function(name->name))
        return report_unbound(lowering, name, scope, "function");
    if (arity == count)
        return constant_named(lowering, name->name);
    return builder_fail(lowering->builder, name->place, "'%s' takes %zu argument%s, but is given %zu", name->name,
                        arity, arity == 1 ? "" : "s", count);
}

const Pattern *lower_call(Lowering *lowering, const Element *application, const Binding *scope)
{
    const Element *name = application->parts.items[0];
    const Binding *binding = find_binding(scope, name->name);
    size_t count = application->parts.count - 1;
    if (binding && binding->is_rule)
        return builder_fail(lowering->builder, name->place, "'%s' is a rule, and not a function: is a ',' missing?",
                            name->name);
    Patterns operands = {0};
    EACH (part, application->parts)
        PUSH(operands,
             part_index || binding ? lower_atom(lowering, part, scope) : function_named(lowering, name, count, scope));
    lowering->work++;
    return term_applying(applier(lowering, count), operands.items);
}

/* Types. */

static void offer_keys(Speller *speller, const Map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            speller_offer(speller, map->entries[i].key);
}

static const Pattern *report_unknown_type(Builder *builder, const Element *type)
{
    Speller speller = {.word = type->name};
    speller_offer_list(&speller, "int bool float string");
    EACH (member, builder->chemistry->module->closure)
        offer_keys(&speller, &member->sorts_by_name);
    const char *advice = speller_advice(&speller);
    return builder_fail(builder, type->place, "there is no type '%s'%s", type->name,
                        *advice ? advice : ": a type is int, bool, float, string, or a sort of a module that is used");
}

const Pattern *lower_type(Lowering *lowering, const Element *type, const Pattern *atom)
{
    Builder *builder = lowering->builder;
    if (builtin_type(type->name))
        return primitive_term(builder, builtin_type(type->name), 1, &atom);
    const Generated *test = map_get(&lowering->types, type->name);
    if (test)
        return term_applying(&test->declaration, &atom);
    Sorts sorts = module_find_sorts(builder->chemistry->module, type->name);
    if (!sorts.count)
        return report_unknown_type(builder, type);
    map_put(&lowering->types, type->name, test = declare_function(builder, type->name, 1));
    PUSH(sorts, builder->any);
    EACH (sort, sorts)
        state_equation(builder, term_applying(&test->declaration, TERMS(builder_variable(sort))),
                       builder->truths[sort != builder->any], NULL);
    return term_applying(&test->declaration, &atom);
}

/* Advice. */

/* The module that declares an operator of that name, and is only imported. NULL if there is none. */
static const Module *importee_with(const Lowering *lowering, Name name)
{
    Declarations hidden = module_find_declarations(lowering->builder->chemistry->module, name);
    return hidden.count ? hidden.items[0]->owner : NULL;
}

const Pattern *report_unbound(Lowering *lowering, const Element *name, const Binding *scope, const char *what)
{
    Builder *builder = lowering->builder;
    if (builder->failed)
        return builder->truths[false];
    Speller speller = {.word = name->name};
    for (; scope; scope = scope->outer)
        speller_offer(&speller, scope->name);
    offer_keys(&speller, &lowering->declarations);
    speller_offer_list(&speller, "true false nothing replace grid Load Cpu MemSize");
    const char *advice = speller_advice(&speller);
    const Module *owner = importee_with(lowering, name->name);
    if (owner)
        advice = format_string(": %s has one, so write 'use %s'", owner->name, owner->name);
    if (spells(what, "function"))
        return builder_fail(builder, name->place, "there is no function '%s'%s", name->name,
                            *advice ? advice : ": 'use' a module that declares it, or put in a ','");
    if (!*advice && name->kind == ELEMENT_REST)
        advice = ": a pattern must take it from a solution";
    return builder_fail(builder, name->place, "'%s' is not bound here%s", name->name,
                        *advice ? advice : ": no pattern or 'let' names it, and a constant starts with a capital");
}
