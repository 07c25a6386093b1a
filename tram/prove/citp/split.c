#include "tram/prove/citp/split.h"

#include "tram/prove/citp/constructors.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/values.h"
#include "tram/support/collector.h"

#include <assert.h>

/* A disjunction of n atoms has 2^n terms in BOOL's form. */
enum { DISJUNCTS_MOST = 8 };

static bool is_ground_equation(Axiom axiom)
{
    return !axiom.transition && !axiom.condition && !variables_of(axiom).count;
}

static bool has_case(Goal goal, const Axioms *cases, size_t count, const Pattern *left, const Pattern *right)
{
    for (size_t i = 0; i < count; i++)
        if (cases[i].count == 1 && goal_equal(goal, cases[i].items[0].left, left) &&
            goal_equal(goal, cases[i].items[0].right, right))
            return true;
    return false;
}

/* Whether one term is equated with each constructor of its sort, all of which are constants. */
static bool enumerate(Goal goal, const Axioms *cases, size_t count)
{
    const Pattern *term = goal_import(goal, cases[0].items[0].left);
    const Sort *sort = goal.module->signature->sorts.items[term->sort].sort;
    Patterns constructors = sort ? constructor_tops(goal, sort) : (Patterns){0};
    EACH (constructor, constructors)
        if (constructor->count || !has_case(goal, cases, count, term, constructor))
            return false;
    return constructors.count && !gap_in_constructors(goal, sort);
}

bool cases_cover(const Proof *proof, Goal goal, const Axioms *cases, size_t count)
{
    size_t equations = 0;
    for (size_t i = 0; i < count; i++) {
        equations += cases[i].count;
        EACH (equation, cases[i])
            if (!is_ground_equation(equation))
                return false;
    }
    if (enumerate(goal, cases, count))
        return true;
    if (equations > DISJUNCTS_MOST || !goal_has_connectives(goal))
        return false;
    const Pattern *any = goal_truth(goal, false);
    for (size_t i = 0; i < count; i++)
        any = goal_apply(goal, "_ or _", (const Pattern *[]){any, formula_of_all(goal, cases[i])});
    return is_truth(goal_reduce(goal, any), true) && !doubt_of(proof->hazards, goal, any, MODE_REDUCE);
}

static Subgoal *new_case(Subgoal *subgoal, const Tactic *tactic)
{
    Subgoal *child = subgoal_case(subgoal, tactic->name);
    child->as_written = tactic->defined && tactic->as_written;
    return child;
}

static void finish_split(const Proof *proof, Subgoal *subgoal, const Tactic *tactic, Subgoals children)
{
    assert(children.count);
    subgoal_trust(children.items[0], tactic->trust);
    for (size_t i = 0; proof->switches.spoiler && i < children.count; i++)
        spoil(proof, children.items[i], tactic->as_written);
    subgoal_split(subgoal, children);
}

static bool split_by_cases(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Subgoals children = {0};
    EACH (axiom, tactic->axioms) {
        PUSH(children, new_case(subgoal, tactic));
        assume(proof, LAST(children), axiom);
    }
    finish_split(proof, subgoal, tactic, children);
    return true;
}

static void trust_cases(Goal goal, Tactic *tactic)
{
    Text text = {0};
    text_add(&text, tactic->axioms.count == 1 ? "the assumption" : "that these are all the cases:");
    EACH (axiom, tactic->axioms)
        text_format(&text, " %s .", spell_axiom(goal, axiom));
    tactic->trust.text = text_string(&text);
}

bool prepare_cases(const Proof *proof, const Subgoal *subgoal, Tactic *tactic)
{
    tactic->run = split_by_cases;
    if (!subgoal_parse_axioms(subgoal, tactic->draft->axioms, &tactic->axioms))
        return false;
    Axioms *cases = NEW_ARRAY(Axioms, tactic->axioms.count);
    EACH (axiom, tactic->axioms)
        PUSH(cases[axiom_index], axiom);
    if (!cases_cover(proof, subgoal->goal, cases, tactic->axioms.count))
        trust_cases(subgoal->goal, tactic);
    return true;
}

bool prepare_true_false(const Subgoal *subgoal, Tactic *tactic)
{
    Goal goal = subgoal->goal;
    tactic->run = split_by_cases;
    if (!subgoal_parse_axioms(subgoal, tactic->draft->axioms, &tactic->axioms))
        return false;
    Axiom holds = tactic->axioms.items[0], fails = {.place = holds.place};
    if (tactic->axioms.count > 1 || holds.condition || holds.transition)
        return report_error(goal.library->host, LAST(tactic->axioms).place,
                            "':ctf' takes one equation, without a condition: ':csp' takes any cases");
    bool is_truth_value = is_truth(holds.right, true) || is_truth(holds.right, false);
    fails.left = is_truth_value ? holds.left : goal_apply(goal, "_ = _", (const Pattern *[]){holds.left, holds.right});
    fails.right = goal_truth(goal, is_truth(holds.right, false));
    if (!fails.left)
        return needs_connectives(goal, holds.place, tactic);
    PUSH(tactic->axioms, fails);
    /* An equation with a variable may hold of some values and fail of others. */
    if (!is_ground_equation(holds))
        trust_cases(goal, tactic);
    return true;
}

static const Sort *sort_of(Goal goal, const Pattern *term)
{
    return goal.module->signature->sorts.items[goal_import(goal, term)->sort].sort;
}

static bool split_by_constructors(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    const Pattern *term = tactic->terms.items[0];
    Patterns constructors = in_chosen_order(proof, constructor_tops(subgoal->goal, sort_of(subgoal->goal, term)));
    Subgoals children = {0};
    EACH (constructor, constructors) {
        PUSH(children, new_case(subgoal, tactic));
        const Pattern *value = fresh_application(&LAST(children)->goal, constructor, "CTF", "-");
        assume_equal(proof, LAST(children), term, value);
    }
    finish_split(proof, subgoal, tactic, children);
    return true;
}

bool prepare_constructors(const Subgoal *subgoal, Tactic *tactic)
{
    Goal goal = subgoal->goal;
    const Phrase *phrase = tactic->draft->terms.items;
    const Pattern *term = subgoal_parse_term(subgoal, phrase, NULL);
    if (!term)
        return false;
    const Sort *sort = sort_of(goal, term);
    if (!sort || !marked_constructors(goal, sort).count)
        return report_error(goal.library->host, phrase_place(phrase, 0),
                            "there is nothing to split on: the sort %s has no 'constr' operator",
                            goal.module->signature->sorts.items[term->sort].name);
    tactic->run = split_by_constructors;
    PUSH(tactic->terms, term);
    tactic->trust.text =
        has_variable(term) ? format_string("that %s has one value, whatever its variables are", spell_term(goal, term))
                           : gap_in_constructors(goal, sort);
    return true;
}
