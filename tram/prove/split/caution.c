/* The cautious module imports the user's, and adds equations that come before the primitives:
 *
 *     ceq X == Y = (X = Y) if (undecided X Y) .
 *     ceq X :is S = false if (doubted X S) .          the condition is never true; it only takes note
 *
 * It leaves out the user's `owise` equations, and restates two common idioms:
 *
 *     eq (A = B) = (A == B) .                                      only where that is decided, or it would loop
 *     eq E \in (E , S) = true .  eq E \in S = false {owise} .      as a walk over the elements */
#include "tram/prove/split/caution.h"

#include "tram/machine/machine.h"
#include "tram/program/program.h"
#include "tram/prove/split/leaks.h"
#include "tram/prove/split/membership.h"
#include "tram/prove/terms.h"
#include "tram/theory/value.h"

#include <assert.h>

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
    if (term->declaration->attributes.constructor)
        return !map_get(&caution->otherwise, term->symbol);
    /* `op limit : -> Nat` is some number, though nothing says which. */
    const Sort *sort = term->declaration->result;
    bool is_generated = map_get(&caution->generated, sort) || (sort->owner->standard && !sort->proper);
    return !is_generated && has_no_equation(caution, term->symbol);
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
    Caution *caution = ((const Probe *)symbol->primitive)->caution;
    if (term_equal(store, arguments[0], arguments[1]))
        return TERM_FALSE;
    const Pattern *one = argument_seen(caution, store, arguments[0]),
                  *other = argument_seen(caution, store, arguments[1]);
    if (always_differ(caution, one, other))
        return TERM_FALSE;
    if (!caution->hasty)
        return TERM_TRUE;
    PUSH(*caution->hasty, one);
    PUSH(*caution->hasty, other);
    return TERM_FALSE;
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

static void state(Caution *caution, const Pattern *left, const Pattern *right, const Pattern *condition)
{
    PUSH(caution->cautious.origin->axioms, NEW(Axiom, left, right, condition, .executable = true));
}

static void guard_test(Caution *caution, const Declaration *test, const Declaration *probe_declaration)
{
    Goal goal = caution->cautious;
    const Signature *signature = signature_of_caution(caution);
    const Symbol *symbol = signature_symbol(signature, test);
    Probe *probe = (Probe *)probe_declaration->attributes.primitive;
    probe->watched = symbol;
    probe->primitive.call_host = is_comparison(symbol) ? undecided : doubted;

    assert(test->arity);
    Patterns variables = {0};
    for (unsigned i = 0; i < test->arity; i++) {
        Name name = name_of(&goal.library->names, format_string("X%u", i));
        PUSH(variables, pattern_of_variable(signature, NEW(Variable, name, test->arguments[i])));
    }
    const Pattern *right = is_comparison(symbol) ? goal_apply(goal, "_ = _", variables.items) : goal_truth(goal, false);
    if (symbol_has_role(symbol, ROLE_UNEQUAL))
        right = goal_apply(goal, "not _", &right);
    const Pattern *watched[] = {variables.items[0], variables.items[test->arity > 1]};
    state(caution, pattern_apply(signature, symbol, variables.items), right,
          pattern_apply_declared(signature, probe_declaration, watched));
}

static void note_otherwise(Caution *caution, const Axiom *equation)
{
    const Axiom *imported = assumption_of(caution->cautious, *equation);
    Assumptions *list = map_get(&caution->otherwise, imported->left->symbol);
    if (!list)
        map_put(&caution->otherwise, imported->left->symbol, list = NEW_ARRAY(Assumptions, 1));
    PUSH(*list, imported);
}

/* Whether the term compares just the two sides of the equality. */
static bool compares_sides(const Pattern *term, const Pattern *equality)
{
    if (!term)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (compares_sides(term->arguments[i], equality))
            return true;
    for (int first = 0; term->symbol && is_comparison(term->symbol) && first < 2; first++)
        if (pattern_equal(term->arguments[first], equality->arguments[0]) &&
            pattern_equal(term->arguments[1 - first], equality->arguments[1]))
            return true;
    return false;
}

static bool restate_equality(Caution *caution, const Axiom *equation, const Declaration *undecided_probe)
{
    const Pattern *left = equation->left;
    if (!is_standard(left, "_ = _") || equation->otherwise ||
        !(compares_sides(equation->right, left) || compares_sides(equation->condition, left)))
        return false;
    Goal goal = caution->cautious;
    left = goal_import(goal, left);
    const Pattern *open = pattern_apply_declared(goal.module->signature, undecided_probe, left->arguments);
    const Pattern *conditions[] = {goal_apply(goal, "not _", &open), goal_import(goal, equation->condition)};
    state(caution, left, goal_import(goal, equation->right),
          conditions[1] ? goal_apply(goal, "_ and-also _", conditions) : conditions[0]);
    return true;
}

static bool is_variable_of(const Pattern *term, const Sort *sort)
{
    return term->kind == PATTERN_VARIABLE && term->variable->sort == sort;
}

/* `found` says that an element is in a bag that has it, and `otherwise` that it is in no other. */
static bool is_membership_idiom(const Axiom *found, const Axiom *otherwise, unsigned side)
{
    const Pattern *bag = found->left->arguments[side], *element = found->left->arguments[1 - side];
    if (found->condition || otherwise->condition || !is_truth(found->right, true) ||
        !is_truth(otherwise->right, false) || element->kind != PATTERN_VARIABLE || !bag->symbol ||
        !joins_bags(bag->declaration))
        return false;
    const Sort *whole = bag->declaration->result, *part = element->variable->sort;
    int first = pattern_equal(bag->arguments[0], element) ? 0 : 1;
    return part != whole && bag->declaration->attributes.identity->declaration->result != part &&
           pattern_equal(bag->arguments[first], element) && is_variable_of(bag->arguments[1 - first], whole) &&
           is_variable_of(otherwise->left->arguments[side], whole) &&
           is_variable_of(otherwise->left->arguments[1 - side], part);
}

static void state_membership(Caution *caution, const Pattern *found, unsigned side)
{
    Goal goal = caution->cautious;
    const Signature *signature = goal.module->signature;
    const Pattern *element = found->arguments[1 - side], *bag = found->arguments[side];
    const Pattern *rest = bag->arguments[pattern_equal(bag->arguments[0], element)];
    const Pattern *other = pattern_of_variable(
        signature, NEW(Variable, name_of(&goal.library->names, "other one"), element->variable->sort));
    const Pattern *bags[] = {goal_import(goal, bag->declaration->attributes.identity),
                             pattern_join(signature, bag->symbol, other, rest), rest};
    const Pattern *tests[LENGTH(bags)];
    for (size_t i = 0; i < LENGTH(bags); i++)
        tests[i] = pattern_join(signature, found->symbol, side ? element : bags[i], side ? bags[i] : element);
    const Pattern *is_other = goal_apply(goal, "_ == _", (const Pattern *[]){element, other});
    state(caution, tests[0], goal_truth(goal, false), NULL);
    state(caution, tests[1], goal_apply(goal, "_ or _", (const Pattern *[]){is_other, tests[2]}), NULL);
    map_put(&caution->memberships, found->symbol, found);
    caution->compares = true;
}

static bool restate_membership(Caution *caution, const Axiom *otherwise, Assumptions equations)
{
    const Signature *signature = signature_of_caution(caution);
    Assumptions others = {0};
    EACH (other, equations)
        if (other != otherwise && signature_symbol(signature, other->left->declaration) ==
                                      signature_symbol(signature, otherwise->left->declaration))
            PUSH(others, other);
    if (others.count != 1 || otherwise->left->count != 2 || otherwise->left->symbol->theory)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        if (is_membership_idiom(others.items[0], otherwise, side)) {
            state_membership(caution, goal_import(caution->cautious, others.items[0]->left), side);
            return true;
        }
    }
    return false;
}

Caution *caution_new(Library *library, Module *module, Patterns claims)
{
    Caution *caution = NEW(Caution, .plain = goal_of(library, module));
    Module *cautious = module_new(module->name, module->language);
    module_import(cautious, module);
    const Declaration *equality = module_find_standard(module, name_of(&library->names, "_ == _"));
    const Declaration *undecided_probe = NULL;
    Declarations tests = {0};
    Assumptions equations = {0};
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
            if (declaration->attributes.constructor)
                map_put(&caution->generated, declaration->result, declaration);
            if (!is_test(declaration))
                continue;
            PUSH(tests, declaration);
            const Declaration *probe = declare_probe(caution, cautious, equality);
            undecided_probe = declaration == equality ? probe : undecided_probe;
        }
        EACH (axiom, member->axioms)
            if (!member->standard && axiom->executable && axiom->left->kind == PATTERN_APPLICATION)
                PUSH(equations, axiom);
    }
    signature_of(cautious, library->host);
    caution->cautious = goal_of(library, cautious);

    EACH (claim, claims)
        caution->compares |= has_comparison(claim);
    EACH (equation, equations) {
        caution->compares |= has_comparison(equation->right) || has_comparison(equation->condition);
        if (equation->otherwise && !restate_membership(caution, equation, equations))
            note_otherwise(caution, equation);
        if (equation->otherwise || restate_equality(caution, equation, undecided_probe))
            map_put(&cautious->replacements, equation, NEW(Axiom, .left = equation->left, .executable = false));
    }
    bool sorts_matter = sort_tests_leak(equations, claims);
    EACH (test, tests)
        if (sorts_matter || !symbol_has_role(signature_symbol(cautious->signature, test), ROLE_SORT_TEST))
            guard_test(caution, test, cautious->declarations.items[test_index]);
    return caution;
}
