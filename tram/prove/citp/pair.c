/* `f(g(X)) = a` and `g(b) = c` overlap in `f(g(b))`, which rewrites to `a` and to `f(c)`. So `a = f(c)` follows from
 * them. See Knuth and Bendix, "Simple word problems in universal algebras" (1970). */
#include "tram/prove/citp/pair.h"

#include "tram/prove/citp/sentence.h"
#include "tram/prove/terms.h"
#include "tram/support/collector.h"

typedef struct {
    Goal goal;
    const Signature *signature;
    Axiom outer, inner;
    Axioms *pairs;
} Overlap;

static bool occurs(const Pattern *variable, const Pattern *term)
{
    Patterns variables = {0};
    collect_variables(term, &variables);
    return is_listed_variable(variables, variable);
}

/* Keeps the unifier idempotent: no value mentions a variable that has one. */
static bool bind(const Signature *signature, const Pattern *variable, const Pattern *value, Substitution *unifier)
{
    if (variable->kind != PATTERN_VARIABLE || !sort_at_most(signature, value->sort, variable->sort) ||
        occurs(variable, value))
        return false;
    Substitution single = {0};
    substitution_bind(&single, variable, value);
    EACH (earlier, unifier->values)
        unifier->values.items[earlier_index] = substitute(signature, earlier, single);
    substitution_bind(unifier, variable, value);
    return true;
}

static bool unify(const Signature *signature, const Pattern *one, const Pattern *other, Substitution *unifier)
{
    stack_check();
    one = substitute(signature, one, *unifier);
    other = substitute(signature, other, *unifier);
    if (pattern_equal(one, other) || bind(signature, other, one, unifier) || bind(signature, one, other, unifier))
        return true;
    if (!one->count || one->symbol != other->symbol)
        return false;
    for (size_t i = 0; i < one->count; i++)
        if (!unify(signature, one->arguments[i], other->arguments[i], unifier))
            return false;
    return true;
}

static void add_pair(const Overlap *overlap, const Pattern *rewritten, Substitution unifier)
{
    const Pattern *conditions[] = {overlap->outer.condition, overlap->inner.condition};
    Axiom pair = {overlap->outer.right, rewritten, .condition = conditions[0] ? conditions[0] : conditions[1]};
    if (conditions[0] && conditions[1])
        pair.condition = goal_apply(overlap->goal, "_ /\\ _", conditions);
    pair = substitute_axiom(overlap->signature, pair, unifier);
    if (!pattern_equal(pair.left, pair.right))
        PUSH(*overlap->pairs, pair);
}

/* `place` is in the outer left side, which is a copy. */
static void overlap_at(const Overlap *overlap, const Pattern **place)
{
    const Pattern *part = *place;
    if (part->kind != PATTERN_APPLICATION)
        return;
    stack_check();
    Substitution unifier = {0};
    if (unify(overlap->signature, part, overlap->inner.left, &unifier)) {
        *place = overlap->inner.right;
        add_pair(overlap, goal_import(overlap->goal, overlap->outer.left), unifier);
        *place = part;
    }
    for (size_t i = 0; i < part->count; i++)
        overlap_at(overlap, &((Pattern *)part)->arguments[i]);
}

static Axiom renamed_apart(Goal goal, Axiom axiom, Axiom from)
{
    Patterns taken = variables_of(from), own = variables_of(axiom);
    Substitution renaming = {0};
    EACH (variable, own) {
        const Pattern *fresh = variable;
        while (is_listed_variable(taken, fresh)) {
            Name name = name_of(&goal.library->names, format_string("%s'", fresh->variable->name));
            fresh = pattern_of_variable(goal.module->signature, NEW(Variable, name, variable->variable->sort));
        }
        PUSH(taken, fresh);
        substitution_bind(&renaming, variable, fresh);
    }
    return substitute_axiom(goal.module->signature, axiom, renaming);
}

Axioms critical_pairs(Goal goal, Axiom one, Axiom other)
{
    const Signature *signature = goal.module->signature;
    Axioms pairs = {0};
    one = substitute_axiom(signature, one, (Substitution){0});
    other = renamed_apart(goal, other, one);
    Overlap overlap = {goal, signature, one, other, &pairs};
    overlap_at(&overlap, &overlap.outer.left);
    /* The overlap of the two tops has been found already. */
    overlap = (Overlap){goal, signature, other, one, &pairs};
    for (size_t i = 0; i < other.left->count; i++)
        overlap_at(&overlap, &((Pattern *)other.left)->arguments[i]);
    return pairs;
}
