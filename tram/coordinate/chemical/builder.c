#include "tram/coordinate/chemical/builder.h"

const Pattern *builder_fail(Builder *builder, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!builder->failed)
        report_error_list(builder->chemistry->options.host, place, format, arguments);
    va_end(arguments);
    builder->failed = true;
    return builder->truths[false];
}

/* Declarations. */

static size_t within_limit(Builder *builder, size_t count)
{
    if (count <= VARIABLES_MOST)
        return count;
    builder_fail(builder, builder->place, "this needs more than %d variables, patterns or arguments at once",
                 VARIABLES_MOST);
    return 0;
}

/* A signature knows a name by its address, so each declaration has a copy, and overloads nothing. */
static Generated *new_generated(Builder *builder, const char *name, size_t count, const Sort *result)
{
    unsigned arity = (unsigned)within_limit(builder, count);
    Generated *generated = NEW(Generated, .chemistry = builder->chemistry, .rule = builder->rule);
    Declaration *declaration = &generated->declaration;
    *declaration = (Declaration){.notation.name = duplicate(name, strlen(name) + 1),
                                 .arity = arity,
                                 .arguments = NEW_ARRAY(const Sort *, arity + 1),
                                 .result = result,
                                 .attributes.precedence = -1,
                                 .owner = builder->chemistry->module,
                                 .place = builder->place};
    PUSH(declaration->notation.parts, declaration->notation.name);
    for (unsigned i = 0; i < arity; i++)
        declaration->arguments[i] = builder->any;
    declaration->attributes.strategy =
        strategy_default(arity, NULL, allocate_bytes(STRATEGY_DEFAULT_ROOM(arity) * sizeof(Step)));
    return generated;
}

static Generated *declare(Builder *builder, const char *name, size_t arity, const Sort *result)
{
    PUSH(builder->generated, new_generated(builder, name, arity, result));
    return LAST(builder->generated);
}

const Generated *declare_constructor(Builder *builder, const char *name, size_t arity)
{
    return declare(builder, name, arity, builder->data);
}

const Generated *declare_closure(Builder *builder, ChemicalRule *rule, size_t arity)
{
    rule->number = builder->closures.count;
    PUSH(builder->chemistry->rules, rule);
    PUSH(builder->closures, new_generated(builder, rule->name, arity, builder->data));
    return LAST(builder->closures);
}

const Generated *declare_function(Builder *builder, const char *name, size_t arity)
{
    return declare(builder, name, arity, builder->result);
}

const Generated *builder_mention(Builder *builder, const Generated *generated)
{
    const Pattern **arguments = NEW_ARRAY(const Pattern *, generated->declaration.arity + 1);
    for (unsigned i = 0; i < generated->declaration.arity; i++) {
        bool is_bag = generated->declaration.arguments[i] == builder->bag;
        arguments[i] = is_bag ? core_term(builder, CORE_ONE, builder->truths) : builder->truths[true];
    }
    PUSH(builder->driven, term_applying(&generated->declaration, arguments));
    return generated;
}

const Generated *tuple_constructor(Builder *builder, size_t arity)
{
    arity = within_limit(builder, arity);
    if (!builder->tuples[arity])
        builder->tuples[arity] = builder_mention(builder, declare_constructor(builder, "tuple", arity));
    return builder->tuples[arity];
}

/* Terms. */

const Pattern *builder_variable(const Sort *sort)
{
    Pattern *variable = pattern_new(PATTERN_VARIABLE, 0);
    variable->variable = NEW(Variable, "X", .sort = sort);
    return variable;
}

/* To Maude a string of one byte is a Char. So modules that all read literals in their own way are asked about such a
 * one. */
const Pattern *builder_literal(const Builder *builder, Term literal)
{
    const Language *language = builder->chemistry->module->language;
    bool asks = language->read_literal && term_symbol(literal) == SYMBOL_STRING && term_literal(literal)->length == 1;
    EACH (module, builder->chemistry->options.used)
        asks &= module->language == language;
    if (asks)
        literal = language->read_literal(format_string("\"\\%03o\"", (unsigned char)*term_literal(literal)->bytes));
    return pattern_of_literal(literal);
}

const Pattern *term_applying(const Declaration *declaration, const Pattern *const *arguments)
{
    Pattern *term = pattern_new(PATTERN_APPLICATION, declaration->arity);
    term->declaration = declaration;
    for (unsigned i = 0; arguments && i < declaration->arity; i++)
        term->arguments[i] = arguments[i];
    return term;
}

const Pattern *core_term(const Builder *builder, Core core, const Pattern *const *arguments)
{
    return term_applying(&builder->chemistry->core[core]->declaration, arguments);
}

const Pattern *primitive_term(Builder *builder, const Primitive *primitive, size_t arity,
                              const Pattern *const *arguments)
{
    Generated *generated = map_get(&builder->primitives, primitive);
    if (!generated) {
        generated = declare(builder, primitive->name, arity, builder->result);
        generated->rule = NULL;
        Attributes *attributes = &generated->declaration.attributes;
        attributes->primitive = primitive;
        if (primitive->role == ROLE_AND_ALSO || primitive->role == ROLE_OR_ELSE)
            attributes->strategy = strategy_default(2, (bool[]){true, false}, attributes->strategy.steps);
        map_put(&builder->primitives, primitive, generated);
    }
    return term_applying(&generated->declaration, arguments);
}

const Pattern *tuple_term(Builder *builder, Patterns parts)
{
    return term_applying(&tuple_constructor(builder, parts.count)->declaration, parts.items);
}

const Pattern *joined_terms(const Builder *builder, Core join, const Pattern *const *terms, size_t count)
{
    if (count <= 1)
        return count ? *terms : core_term(builder, CORE_NOTHING, NULL);
    size_t half = count / 2;
    return core_term(
        builder, join,
        TERMS(joined_terms(builder, join, terms, half), joined_terms(builder, join, terms + half, count - half)));
}

const Pattern *conjoined_terms(Builder *builder, Patterns conjuncts)
{
    const Pattern *all = NULL;
    for (size_t i = conjuncts.count; i-- > 0;)
        all = all ? primitive_term(builder, primitive_named("and-also"), 2, TERMS(conjuncts.items[i], all))
                  : conjuncts.items[i];
    return all;
}

bool variables_include(Patterns variables, const Pattern *variable)
{
    EACH (known, variables)
        if (known == variable)
            return true;
    return false;
}

void variables_add(Patterns *variables, const Pattern *term)
{
    stack_check();
    if (term->kind == PATTERN_VARIABLE && !variables_include(*variables, term))
        PUSH(*variables, term);
    for (size_t i = 0; i < term->count; i++)
        variables_add(variables, term->arguments[i]);
}

const Pattern *term_replacing(const Pattern *term, const Pattern *variable, const Pattern *value)
{
    if (!term->count)
        return term == variable ? value : term;
    stack_check();
    Pattern *copy = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        copy->arguments[i] = term_replacing(term->arguments[i], variable, value);
    return copy;
}

/* Equations. */

void state_equation(Builder *builder, const Pattern *left, const Pattern *right, const Pattern *condition)
{
    Patterns variables = {0};
    variables_add(&variables, left);
    within_limit(builder, variables.count);
    PUSH(builder->axioms, (Axiom){left, right, condition, .executable = true, .place = builder->place});
}

const Generated *define_function(Builder *builder, Patterns variables, const Pattern *right)
{
    const Generated *function = declare_function(builder, "function", variables.count);
    state_equation(builder, term_applying(&function->declaration, variables.items), right, NULL);
    return function;
}

const Pattern *builder_job(Builder *builder, Patterns variables, const Pattern *right)
{
    Chemistry *chemistry = builder->chemistry;
    PUSH(chemistry->jobs,
         (ChemicalJob){.function = builder_mention(builder, define_function(builder, variables, right))});
    return pattern_of_literal(term_of_small((int64_t)chemistry->jobs.count - 1));
}

const Generated *define_test(Builder *builder, Patterns parameters, const Pattern *right, const Pattern *condition)
{
    const Generated *test = declare_function(builder, "test", parameters.count);
    state_equation(builder, term_applying(&test->declaration, parameters.items), right, condition);
    Patterns others = {0};
    while (others.count < parameters.count)
        PUSH(others, builder_variable(builder->any));
    state_equation(builder, term_applying(&test->declaration, others.items), builder->truths[false], NULL);
    return test;
}

/* The module. */

/* Each language has a Bool of its own, but there is one `true`. So each later Bool is put below the one before. */
static void find_truths(Builder *builder)
{
    Module *module = builder->chemistry->module;
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
            SymbolId symbol = declaration->attributes.fixed_symbol;
            const Pattern *earlier = builder->truths[true];
            const Sort *other = earlier ? earlier->declaration->result : NULL;
            bool are_one =
                other && module->language->modules.identifies_by_name && other->name == declaration->result->name;
            if (symbol == SYMBOL_TRUE && other && !are_one)
                PUSH(module->subsorts, (Subsort){declaration->result, other, builder->place});
            if (symbol)
                builder->truths[symbol == SYMBOL_TRUE] = term_applying(declaration, NULL);
        }
    }
}

static void declare_core(Builder *builder)
{
    static const unsigned arities[CORE_COUNT] = {
        [CORE_PAIR] = 2, [CORE_RESOURCE] = 1, [CORE_SOLUTION] = 1, [CORE_ONE] = 1,     [CORE_BAG] = 2,
        [CORE_BOTH] = 2, [CORE_RANGE] = 2,    [CORE_TASK] = 3,     [CORE_FAILURE] = 2, [CORE_PERFORM_ALL] = 1};
    Generated *core[CORE_COUNT];
    for (Core i = 0; i < CORE_COUNT; i++) {
        const Sort *sort = i >= CORE_PERFORM_ALL ? builder->result : builder->data;
        builder->chemistry->core[i] = core[i] = declare(builder, "core", arities[i], sort);
    }
    Declaration *bag = &core[CORE_BAG]->declaration;
    bag->result = bag->arguments[0] = bag->arguments[1] = builder->bag;
    bag->attributes.theory = THEORY_ASSOC | THEORY_COMM | THEORY_DROPS_IDENTITY | THEORY_MATCHES_IDENTITY;
    core[CORE_NOTHING]->declaration.result = core[CORE_ONE]->declaration.result = builder->bag;
    core[CORE_SOLUTION]->declaration.arguments[0] = builder->bag;
    bag->attributes.identity = core_term(builder, CORE_NOTHING, NULL);
    for (Core i = 0; i < CORE_COUNT; i++)
        builder_mention(builder, core[i]);
}

Builder *builder_open(Chemistry *chemistry, Place place)
{
    Modules used = chemistry->options.used;
    const Module *first = used.count ? used.items[0] : chemistry->options.truth;
    Module *module = chemistry->module = module_new("HOCL", first->language);
    Builder *builder = NEW(Builder, chemistry, .place = place);
    EACH (imported, used)
        module_import(module, imported);
    find_truths(builder);
    if (!builder->truths[true]) {
        module_import(module, chemistry->options.truth);
        find_truths(builder);
    }

    Sort *any = module_add_sort(module, "*Atom*");
    any->universal = true;
    builder->any = any;
    builder->bag = module_add_sort(module, "*Bag*");
    /* A function may give a term of any kind. Constructors keep apart from that, so that their sort is known. */
    builder->data = module_add_sort(module, "*Data*");
    builder->result = module_add_sort(module, "*Result*");
    declare_core(builder);
    return builder;
}

/* A plan surveys what its input can reach, and cannot see into C. So the input has a second equation, which never
 * applies, and which mentions all that C calls or builds. */
static const Pattern *input_starting(Builder *builder, const Primitive *start)
{
    const Declaration *program = &declare_function(builder, "program", 1)->declaration;
    const Pattern *input = term_applying(program, &builder->truths[true]);
    state_equation(builder, input, primitive_term(builder, start, 1, builder->truths), NULL);
    state_equation(builder, term_applying(program, &builder->truths[false]),
                   joined_terms(builder, CORE_BOTH, builder->driven.items, builder->driven.count), NULL);
    return input;
}

/* A file may list a million atoms, and the compiler would make an expression of each part of each. So a pair or a list
 * of mere data is built here, and is a literal to the compiler. TERM_NONE if the term is no such data. */
static Term data_of(const Builder *builder, const Pattern *term)
{
    if (term->kind == PATTERN_LITERAL)
        return term->literal;
    const Generated *generated =
        term->kind == PATTERN_APPLICATION ? generated_of(builder->chemistry, term->declaration) : NULL;
    bool is_constant = generated && !term->count && term->declaration->result == builder->data;
    return is_constant ? TERM_CONSTANT(generated->symbol->id) : TERM_NONE;
}

static const Pattern *with_data_built(const Builder *builder, const Pattern *term)
{
    if (!term->count)
        return term;
    stack_check();
    Pattern *copy = pattern_copy(term);
    bool is_data = term_has_core(builder, term, CORE_PAIR) || term_has_core(builder, term, CORE_BOTH);
    for (size_t i = 0; i < term->count; i++) {
        copy->arguments[i] = with_data_built(builder, term->arguments[i]);
        is_data = is_data && data_of(builder, copy->arguments[i]);
    }
    if (!is_data)
        return copy;
    const Symbol *symbol = generated_of(builder->chemistry, term->declaration)->symbol;
    Node *node = heap_lasting_node(symbol->id, symbol->overloads.items[0].result, 2);
    for (size_t i = 0; i < 2; i++)
        node->arguments[i] = data_of(builder, copy->arguments[i]);
    return pattern_of_literal((Term)node);
}

static void list_rule_symbols(const Builder *builder, const Signature *signature)
{
    Chemistry *chemistry = builder->chemistry;
    ChemicalRule **rules = chemistry->rules_by_symbol = NEW_ARRAY(ChemicalRule *, signature->symbol_count);
    EACH (closure, builder->closures)
        rules[closure->symbol->id] = chemistry->rules.items[closure_index];
    for (SymbolId id = SYMBOL_FIRST_FREE; id < signature->symbol_count; id++)
        if (rules[id] && !rules[id - 1])
            PUSH(chemistry->rule_runs, id);
}

bool builder_close(Builder *builder, const Primitive *start)
{
    Chemistry *chemistry = builder->chemistry;
    Module *module = chemistry->module;
    const Pattern *input = input_starting(builder, start);
    /* They are declared together, so that they make few runs of symbols. */
    EACH (closure, builder->closures)
        PUSH(builder->generated, closure);
    EACH (generated, builder->generated)
        PUSH(module->declarations, &generated->declaration);
    const Signature *signature = builder->failed ? NULL : signature_of(module, chemistry->options.host);
    if (!signature)
        return false;

    EACH (generated, builder->generated)
        generated->symbol = signature_symbol(signature, &generated->declaration);
    list_rule_symbols(builder, signature);
    EACH (axiom, builder->axioms) {
        axiom.left = signature_import(signature, axiom.left);
        axiom.right = signature_import(signature, with_data_built(builder, axiom.right));
        axiom.condition = signature_import(signature, axiom.condition);
        PUSH(module->axioms, duplicate(&axiom, sizeof axiom));
    }
    chemistry->input = signature_import(signature, input);
    return true;
}
