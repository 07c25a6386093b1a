/* CA: splits a sentence on the conditions of the equations whose labels start with `CA-`. With
 *
 *     ceq [CA-1]: pick(T) = T if heavy(T) .        ceq [CA-2]: pick(T) = none if not heavy(T) .
 *
 * a sentence that mentions `pick(a)` and `pick(b)` has four cases, one for each choice of an equation for each term. */
#include "tram/prove/citp/constructors.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/citp/split.h"
#include "tram/stepper/step.h"

#include <strings.h>

typedef struct {
    const Proof *proof;
    Goal goal;
    Assumptions equations; /* the last first */
    Patterns terms;
    VECTOR(Patterns) conditions; /* by term: that of each equation that matches it */
} Analysis;

static bool is_for_analysis(const Axiom *axiom)
{
    const AxiomLabel first = {axiom->label, axiom->other_labels};
    for (const AxiomLabel *label = &first; label; label = label->next)
        if (label->name && strncasecmp(label->name, "CA-", strlen("CA-")) == 0)
            return true;
    return false;
}

static Assumptions labelled_equations(Goal goal)
{
    Assumptions found = {0};
    for (size_t i = goal.module->closure.count; i-- > 0;) {
        const Module *member = goal.module->closure.items[i];
        for (size_t j = member->axioms.count; j-- > 0;) {
            const Axiom *axiom = member->axioms.items[j];
            if (axiom->condition && is_for_analysis(axiom))
                PUSH(found, axiom);
        }
    }
    return found;
}

static Patterns conditions_for(const Analysis *analysis, const Pattern *term)
{
    Goal goal = analysis->goal;
    Patterns conditions = {0};
    machine_enter(goal.library->machine, goal.module, MODE_REDUCE);
    EACH (axiom, analysis->equations) {
        Equation equation = {goal_import(goal, axiom->left), term, .condition = goal_import(goal, axiom->condition)};
        Outcome outcome = step_rewrite(goal.library->machine, &goal.library->names, &equation, term);
        if (outcome.result)
            PUSH(conditions, outcome.condition);
    }
    return conditions;
}

/* Returns whether the term has one to split on, at or below its top. */
static bool find_terms(Analysis *analysis, const Pattern *term)
{
    if (!term || term->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    bool found = false;
    for (size_t i = 0; i < term->count; i++)
        found |= find_terms(analysis, term->arguments[i]);
    if (found || has_variable(term))
        return found;
    EACH (known, analysis->terms)
        if (goal_equal(analysis->goal, known, term))
            return true;
    Patterns conditions = conditions_for(analysis, term);
    if (conditions.count) {
        PUSH(analysis->terms, term);
        PUSH(analysis->conditions, conditions);
    }
    return conditions.count;
}

static void trust_unless_covered(const Analysis *analysis, Subgoal *trusting)
{
    EACH (conditions, analysis->conditions) {
        Axioms *cases = NEW_ARRAY(Axioms, conditions.count);
        EACH (condition, conditions)
            cases[condition_index] = condition_parts(analysis->goal, condition);
        if (cases_cover(analysis->proof, analysis->goal, cases, conditions.count))
            continue;
        const char *term = spell_term(analysis->goal, analysis->terms.items[conditions_index]);
        subgoal_trust(trusting, (Trust){analysis->proof->place,
                                        format_string("that the CA equations cover every case of %s", term)});
    }
}

/* Of integers, and assumed to be true. */
static bool is_comparison(const Axiom *axiom)
{
    return (is_standard(axiom->left, "_ < _") || is_standard(axiom->left, "_ <= _")) &&
           axiom->left->declaration->owner->standard && is_truth(axiom->right, true) && !axiom->condition &&
           !axiom->transition && !has_variable(axiom->left);
}

/* Whether `a < b` and `b < c` are assumed though `c < a` holds, or the like with `<=`. */
static bool closes_cycle(const Proof *proof, Subgoal *child, const Pattern *first, const Pattern *second)
{
    Goal goal = child->goal;
    if (!goal_equal(goal, first->arguments[1], second->arguments[0]))
        return false;
    const Pattern *ends[] = {goal_import(goal, second->arguments[1]), goal_import(goal, first->arguments[0])};
    bool mixed = is_standard(first, "_ < _") != is_standard(second, "_ < _");
    const Pattern *back = goal_apply(goal, mixed ? "_ <= _" : "_ < _", ends);
    if (!is_truth(goal_reduce(goal, back), true))
        return false;
    note_doubt(proof, goal, back, MODE_REDUCE, child);
    return true;
}

static bool has_cycle(const Proof *proof, Subgoal *child)
{
    Patterns comparisons = {0};
    EACH (axiom, child->goal.assumptions)
        if (is_comparison(axiom))
            PUSH(comparisons, axiom->left);
    EACH (first, comparisons)
        EACH (second, comparisons)
            if (closes_cycle(proof, child, first, second))
                return true;
    return false;
}

/* A variable that only the condition has stands for some value, so it gets a constant. */
static Subgoal *case_of(const Analysis *analysis, const Subgoal *model, const size_t *choices)
{
    Subgoal *child = duplicate(model, sizeof *model);
    DETACH(child->trusts);
    Axioms parts = {0};
    EACH (conditions, analysis->conditions) {
        const Pattern *condition = conditions.items[choices[conditions_index]];
        Patterns variables = {0};
        collect_variables(condition, &variables);
        Substitution constants = subgoal_fix_variables(child, variables);
        Axioms own = condition_parts(child->goal, substitute(child->goal.module->signature, condition, constants));
        EACH (part, own)
            PUSH(parts, part);
    }
    assume_condition(analysis->proof, child, parts);
    child->discharged = has_cycle(analysis->proof, child);
    return child;
}

/* CafeOBJ's order: each case in turn reverses those so far, and goes after them. Four come out as 3 1 2 4. */
static void add_in_order(Subgoals cases, Subgoals *children)
{
    size_t parity_of_last = (cases.count - 1) % 2;
    for (size_t i = cases.count; i-- > 0;)
        if (i % 2 != parity_of_last)
            PUSH(*children, cases.items[i]);
    for (size_t i = parity_of_last; i < cases.count; i += 2)
        PUSH(*children, cases.items[i]);
}

/* Adds the cases of the model's one sentence. Returns false if it has none. */
static bool analyse(Analysis analysis, const Subgoal *model, Subgoals *children)
{
    Axiom sentence = model->sentences.items[0];
    find_terms(&analysis, goal_import(analysis.goal, sentence.left));
    find_terms(&analysis, goal_import(analysis.goal, sentence.right));
    find_terms(&analysis, goal_import(analysis.goal, sentence.condition));
    if (!analysis.terms.count)
        return false;
    Subgoals cases = {0};
    size_t *choices = NEW_ARRAY(size_t, analysis.terms.count);
    do
        PUSH(cases, case_of(&analysis, model, choices));
    while (next_choice(analysis.conditions.items, choices, analysis.terms.count));
    trust_unless_covered(&analysis, cases.items[0]);
    add_in_order(cases, children);
    return true;
}

bool tactic_case_analysis(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Analysis analysis = {proof, subgoal->goal, .equations = labelled_equations(subgoal->goal)};
    Subgoals children = {0};
    EACH (sentence, subgoal->sentences) {
        Subgoal *model = subgoal_of_sentence(subgoal, tactic->name, sentence);
        bool reduced = proof->switches.spoiler && reduce_sentences(proof, model);
        if (analyse(analysis, model, &children) || (!reduced && subgoal->sentences.count == 1))
            continue;
        if (proof->switches.spoiler)
            spoil(proof, model, false);
        PUSH(children, model);
    }
    subgoal_split(subgoal, children);
    return true;
}
