/* The cautious module imports the user's, and adds equations that come before the primitives:
 *
 *     ceq X == Y = (X = Y) if (undecided X Y) .
 *     ceq X :is S = false if (doubted X S) .          the condition is never true; it only takes note
 *
 * It leaves out the user's defaults, and restates two common idioms:
 *
 *     eq (A = B) = (A == B) .                                      only where that is decided, or it would loop
 *     eq E \in (E , S) = true .  eq E \in S = false {owise} .      as a walk over the elements */
#include "tram/prove/split/caution.h"

#include "tram/machine/machine.h"
#include "tram/program/hazard.h"
#include "tram/program/program.h"
#include "tram/prove/split/leaks.h"
#include "tram/prove/split/membership.h"
#include "tram/prove/terms.h"
#include "tram/theory/value.h"

#include <assert.h>

/* A test looks at the whole of its arguments. So `f(X) = X =/= 0 and f(s(X))` would take hours to use up its calls. */
enum { NODES_PER_REDUCTION = 1000 * 1000 };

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
    return goal_operator(caution->cautious, symbol)->inert && !map_get(&caution->otherwise, symbol);
}

/* An equation that has not been applied may only be waiting, for its condition or as a default. */
static bool may_wait(const Caution *caution, const Symbol *symbol)
{
    EACH (rule, goal_operator(caution->cautious, symbol)->rules)
        if (rule->condition)
            return true;
    return map_get(&caution->otherwise, symbol);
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
        return !may_wait(caution, term->symbol);
    return !term->declaration->owner->standard && !is_unspecified(caution->hazards, term) &&
           has_no_equation(caution, term->symbol);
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

static void count_nodes(Caution *caution, const Pattern *term)
{
    stack_check();
    if (++caution->nodes_seen > NODES_PER_REDUCTION)
        fault_raise(FAULT_ENOUGH);
    for (size_t i = 0; i < term->count; i++)
        count_nodes(caution, term->arguments[i]);
}

static const Pattern *argument_seen(Caution *caution, Store *store, Term argument)
{
    const Pattern *seen = value_export(store, &caution->cautious.library->names, argument);
    count_nodes(caution, seen);
    return seen;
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
    if (term->kind != PATTERN_APPLICATION)
        return term->kind == PATTERN_VARIABLE && variable_is_constant(term->variable);
    return is_unknown(caution, term) || is_unspecified(caution->hazards, term) ||
           map_get(&caution->otherwise, term->symbol);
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
    Name name = probe->watched->notation->name;
    /* Whatever its arguments are, a search takes no transition whose condition waits for an unknown or a default. */
    if (symbol_has_role(probe->watched, ROLE_SEARCH) || symbol_has_role(probe->watched, ROLE_MODEL_CHECK)) {
        probe->caution->doubt = format_string("`%s` may have missed a state", name);
        return TERM_FALSE;
    }
    const Pattern *first = argument_seen(probe->caution, store, arguments[0]);
    const Pattern *second = argument_seen(probe->caution, store, arguments[1]);
    bool open = has_unknown(probe->caution, first) || has_unknown(probe->caution, second);
    if (open && symbol_has_role(probe->watched, ROLE_SORT_TEST))
        open = may_narrow(probe->caution, first, second->sort);
    if (open)
        probe->caution->doubt = format_string("`%s` was decided on a fresh constant", name);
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

/* All the defaults of the equation's operator, in the order in which the user's module tries them. */
static void note_defaults(Caution *caution, const Axiom *equation)
{
    const Symbol *symbol = signature_symbol(signature_of_caution(caution), equation->left->declaration);
    if (map_get(&caution->otherwise, symbol))
        return;
    Goal plain = caution->plain;
    machine_enter(plain.library->machine, plain.module, MODE_REDUCE);
    Rules rules = goal_operator(plain, signature_symbol(plain.module->signature, equation->left->declaration))->rules;
    Assumptions *defaults = NEW_ARRAY(Assumptions, 1);
    EACH (rule, rules)
        if (map_get(&caution->hazards->defaults, rule->axiom))
            PUSH(*defaults, assumption_of(caution->cautious, *rule->axiom));
    map_put(&caution->otherwise, symbol, defaults);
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
    if (!is_standard(left, "_ = _") ||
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

/* Whether the term only joins variables, as both sides of `eq (E , E) = E` do. */
static bool only_joins(const Pattern *term, Name join)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (!only_joins(term->arguments[i], join))
            return false;
    return term->kind == PATTERN_VARIABLE || (term->count && term->declaration->notation.name == join);
}

/* Whether a bag has just the elements that were joined to make it, and each is no bag itself. */
static bool keeps_elements(const Caution *caution, const Pattern *bag, const Sort *element, Assumptions equations)
{
    const Signature *signature = signature_of_caution(caution);
    SortId part = signature_sort(signature, element);
    if (sort_at_most(signature, goal_import(caution->cautious, bag->declaration->attributes.identity)->sort, part))
        return false;
    const Symbol *join = signature_symbol(signature, bag->declaration);
    EACH (overload, join->overloads)
        if (sort_at_most(signature, overload.result, part))
            return false;
    EACH (equation, equations) {
        if (equation->transition || signature_symbol(signature, equation->left->declaration) != join)
            continue;
        Patterns before = {0}, after = {0};
        collect_variables(equation->left, &before);
        collect_variables(equation->right, &after);
        Name name = join->notation->name;
        if (!only_joins(equation->left, name) || !only_joins(equation->right, name) || before.count != after.count)
            return false;
    }
    return true;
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
    return pattern_equal(bag->arguments[first], element) && is_variable_of(bag->arguments[1 - first], whole) &&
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
        const Pattern *found = others.items[0]->left;
        if (is_membership_idiom(others.items[0], otherwise, side) &&
            keeps_elements(caution, found->arguments[side], found->arguments[1 - side]->variable->sort, equations)) {
            state_membership(caution, goal_import(caution->cautious, found), side);
            return true;
        }
    }
    return false;
}

Caution *caution_new(Library *library, Module *module, Patterns claims)
{
    Caution *caution = NEW(Caution, .plain = goal_of(library, module));
    caution->hazards = hazards_of(caution->plain);
    Module *cautious = module_new(module->name, module->language);
    module_import(cautious, module);
    const Declaration *equality = module_find_standard(module, name_of(&library->names, "_ == _"));
    const Declaration *undecided_probe = NULL;
    Declarations tests = {0};
    Assumptions equations = {0};
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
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
        bool is_default = map_get(&caution->hazards->defaults, equation);
        if (is_default && !restate_membership(caution, equation, equations))
            note_defaults(caution, equation);
        if (is_default || restate_equality(caution, equation, undecided_probe))
            map_put(&cautious->replacements, equation, NEW(Axiom, .left = equation->left, .executable = false));
    }
    bool sorts_matter = sort_tests_leak(equations, &caution->hazards->defaults, claims);
    EACH (test, tests)
        if (sorts_matter || !symbol_has_role(signature_symbol(cautious->signature, test), ROLE_SORT_TEST))
            guard_test(caution, test, cautious->declarations.items[test_index]);
    return caution;
}
