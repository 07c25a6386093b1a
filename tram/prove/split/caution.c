/* The cautious module imports the user's, and adds equations that come before the primitives:
 *
 *     ceq X == Y = (X = Y) if (undecided X Y) .
 *     ceq X :is S = false if (doubted X S) .          the condition is never true; it only takes note
 *
 * A sort test is mostly used as in `ceq (P = D) = false if D :is Key`. There a wrong `false` only keeps an equation
 * from applying, which proves nothing false. So it is doubted only if its answer can reach some other place. */
#include "tram/prove/split/caution.h"

#include "tram/machine/machine.h"
#include "tram/program/program.h"
#include "tram/prove/terms.h"
#include "tram/theory/value.h"

/* A primitive that knows whose it is. */
typedef struct {
    Primitive primitive;
    Caution *caution;
    const Symbol *watched;
} Probe;

static const Signature *signature_of_caution(const Caution *caution)
{
    return caution->cautious.origin->signature;
}

/* The constants of a goal are numbered after the operators of its module. */
static bool is_unknown(const Caution *caution, const Pattern *term)
{
    if (term->kind == PATTERN_APPLICATION)
        return term->symbol->id >= signature_of_caution(caution)->symbol_count;
    return term->kind == PATTERN_VARIABLE;
}

static bool has_no_equation(const Caution *caution, const Symbol *symbol)
{
    Program *program = program_of(caution->cautious.origin, MODE_REDUCE);
    Store *store = machine_store(caution->cautious.library->machine);
    return program_operator(program, store, symbol)->inert && !map_get(&caution->otherwise, symbol);
}

bool caution_is_value(const Caution *caution, const Pattern *term)
{
    if (is_unknown(caution, term))
        return false;
    if (term->kind != PATTERN_APPLICATION)
        return true;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (!caution_is_value(caution, term->arguments[i]))
            return false;
    bool constructs = term->declaration->attributes.constructor && !map_get(&caution->otherwise, term->symbol);
    return constructs || has_no_equation(caution, term->symbol);
}

bool caution_is_rigid(const Caution *caution, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION)
        return term->kind == PATTERN_LITERAL;
    return term->declaration->attributes.constructor && !term->symbol->theory && has_no_equation(caution, term->symbol);
}

/* Comparisons. */

static bool always_differ(const Caution *caution, const Pattern *one, const Pattern *other)
{
    if (caution_is_value(caution, one) && caution_is_value(caution, other))
        return !pattern_equal(one, other);
    if (!caution_is_rigid(caution, one) || !caution_is_rigid(caution, other))
        return false;
    if (one->symbol != other->symbol)
        return true;
    for (size_t i = 0; i < one->count; i++)
        if (always_differ(caution, one->arguments[i], other->arguments[i]))
            return true;
    return false;
}

static const Pattern *argument_seen(const Caution *caution, Store *store, Term argument)
{
    return value_export(store, &caution->cautious.library->names, argument);
}

static Term undecided(Store *store, const Symbol *symbol, const Term *arguments)
{
    const Caution *caution = ((const Probe *)symbol->primitive)->caution;
    if (term_equal(store, arguments[0], arguments[1]))
        return TERM_FALSE;
    return term_of_truth(!always_differ(caution, argument_seen(caution, store, arguments[0]),
                                        argument_seen(caution, store, arguments[1])));
}

/* Doubts. */

static bool has_unknown(const Caution *caution, const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_unknown(caution, term->arguments[i]))
            return true;
    return term->kind == PATTERN_APPLICATION &&
           (is_unknown(caution, term) || map_get(&caution->otherwise, term->symbol));
}

/* Whether some value of the term could have the sort, though the term does not. */
static bool may_narrow(const Caution *caution, const Pattern *term, SortId sort)
{
    const Signature *signature = signature_of_caution(caution);
    if (sort_at_most(signature, term->sort, sort))
        return false;
    if (term->symbol && caution_is_rigid(caution, term) && term->symbol->overloads.count == 1)
        return sort_is_error(signature, term->sort);
    for (size_t lower = 0; lower < signature->sorts.count; lower++)
        if (sort_at_most(signature, (SortId)lower, term->sort) && sort_at_most(signature, (SortId)lower, sort))
            return true;
    return false;
}

static Term doubted(Store *store, const Symbol *symbol, const Term *arguments)
{
    const Probe *probe = (const Probe *)symbol->primitive;
    const Pattern *first = argument_seen(probe->caution, store, arguments[0]);
    const Pattern *second = argument_seen(probe->caution, store, arguments[1]);
    bool open = has_unknown(probe->caution, first) || has_unknown(probe->caution, second);
    if (open && symbol_has_role(probe->watched, ROLE_SORT_TEST))
        open = may_narrow(probe->caution, first, second->sort);
    if (open)
        probe->caution->doubt = probe->watched->notation->name;
    return TERM_FALSE;
}

/* Where the answer of a sort test can go. Operators are known by name here. */

static bool keeps_falsehood(const Pattern *term)
{
    return is_standard(term, "_ and _") || is_standard(term, "_ or _") || is_standard(term, "_ and-also _") ||
           is_standard(term, "_ or-else _") || is_standard(term, "_ /\\ _");
}

/* `leaky` has the operators that may be false because a sort test was. */
static bool is_leaky(const Map *leaky, const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION &&
           (symbol_has_role(term->symbol, ROLE_SORT_TEST) || map_get(leaky, term->symbol->notation->name));
}

static bool leaks(const Map *leaky, const Pattern *term)
{
    stack_check();
    return is_leaky(leaky, term) ||
           (keeps_falsehood(term) && (leaks(leaky, term->arguments[0]) || leaks(leaky, term->arguments[1])));
}

static bool is_exposed(const Map *leaky, const Pattern *term, bool harmless)
{
    if (!term)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (is_exposed(leaky, term->arguments[i], harmless && keeps_falsehood(term)))
            return true;
    return !harmless && is_leaky(leaky, term);
}

static bool sort_tests_matter(const Caution *caution, Assumptions equations, Patterns claims)
{
    Map leaky = {0};
    for (size_t known = SIZE_MAX; known != leaky.count;) {
        known = leaky.count;
        EACH (equation, equations)
            if (leaks(&leaky, equation->right))
                map_put(&leaky, equation->left->symbol->notation->name, equation);
    }
    EACH (equation, equations) {
        const Symbol *symbol = signature_symbol(signature_of_caution(caution), equation->left->declaration);
        if (is_exposed(&leaky, equation->right, true) ||
            is_exposed(&leaky, equation->condition, !map_get(&caution->otherwise, symbol)))
            return true;
    }
    EACH (claim, claims)
        if (is_exposed(&leaky, claim, false))
            return true;
    return false;
}

/* The module. */

static bool is_comparison(const Symbol *symbol)
{
    return symbol_has_role(symbol, ROLE_EQUAL) || symbol_has_role(symbol, ROLE_UNEQUAL);
}

static bool has_comparison(const Pattern *term)
{
    if (!term)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_comparison(term->arguments[i]))
            return true;
    return term->kind == PATTERN_APPLICATION && is_comparison(term->symbol);
}

static bool is_test(const Declaration *declaration)
{
    Name name = declaration->notation.name;
    const Primitive *primitive = declaration->attributes.primitive;
    return declaration->owner->standard &&
           (primitive ? primitive_is_test(primitive) : spells(name, "_ === _") || spells(name, "_ =/== _"));
}

/* Its name has a space, so that no text can spell it. It leaves its arguments as they are. */
static Declaration *declare_probe(Caution *caution, Module *module, const Declaration *equality)
{
    static Step top_only[] = {{.kind = STEP_TOP}};
    Probe *probe = NEW(Probe, .primitive.name = "probe", .caution = caution);
    Name name = name_of(&caution->plain.library->names, format_string("probe %zu", module->declarations.count));
    Declaration *declaration = NEW(
        Declaration, .notation.name = name, .arity = 2, .arguments = equality->arguments, .result = equality->result,
        .attributes = {.strategy = {top_only, 1}, .primitive = &probe->primitive}, .owner = module);
    PUSH(declaration->notation.parts, name);
    PUSH(module->declarations, declaration);
    return declaration;
}

static void guard_test(Caution *caution, const Declaration *test, const Declaration *probe_declaration)
{
    Goal goal = caution->cautious;
    const Signature *signature = signature_of_caution(caution);
    const Symbol *symbol = signature_symbol(signature, test);
    Probe *probe = (Probe *)probe_declaration->attributes.primitive;
    probe->watched = symbol;
    probe->primitive.call_host = is_comparison(symbol) ? undecided : doubted;

    Patterns variables = {0};
    for (unsigned i = 0; i < test->arity; i++) {
        Name name = name_of(&goal.library->names, format_string("X%u", i));
        PUSH(variables, pattern_of_variable(signature, NEW(Variable, name, test->arguments[i])));
    }
    const Pattern *right = is_comparison(symbol) ? goal_apply(goal, "_ = _", variables.items) : goal_truth(goal, false);
    if (symbol_has_role(symbol, ROLE_UNEQUAL))
        right = goal_apply(goal, "not _", &right);
    const Pattern *watched[] = {variables.items[0], variables.items[test->arity > 1]};
    PUSH(goal.origin->axioms, NEW(Axiom, pattern_apply(signature, symbol, variables.items), right,
                                  pattern_apply_declared(signature, probe_declaration, watched), .executable = true));
}

static void note_otherwise(Caution *caution, const Axiom *equation)
{
    const Axiom *imported = assumption_of(caution->cautious, *equation);
    Assumptions *list = map_get(&caution->otherwise, imported->left->symbol);
    if (!list)
        map_put(&caution->otherwise, imported->left->symbol, list = NEW_ARRAY(Assumptions, 1));
    PUSH(*list, imported);
}

Caution *caution_new(Library *library, Module *module, Patterns claims)
{
    Caution *caution = NEW(Caution, .plain = goal_of(library, module));
    Module *cautious = module_new(module->name, module->language);
    cautious->omits_otherwise = true;
    module_import(cautious, module);
    const Declaration *equality = module_find_standard(module, name_of(&library->names, "_ == _"));
    Declarations tests = {0};
    Assumptions equations = {0};
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
            if (is_test(declaration) && declare_probe(caution, cautious, equality))
                PUSH(tests, declaration);
        }
        EACH (axiom, member->axioms)
            if (!member->standard && axiom->executable && axiom->left->kind == PATTERN_APPLICATION)
                PUSH(equations, axiom);
    }
    signature_of(cautious, library->host);
    caution->cautious = goal_of(library, cautious);

    EACH (equation, equations) {
        caution->compares |= has_comparison(equation->right) || has_comparison(equation->condition);
        if (equation->otherwise)
            note_otherwise(caution, equation);
    }
    bool sorts_matter = sort_tests_matter(caution, equations, claims);
    EACH (test, tests)
        if (sorts_matter || !symbol_has_role(signature_symbol(cautious->signature, test), ROLE_SORT_TEST))
            guard_test(caution, test, cautious->declarations.items[test_index]);
    return caution;
}
