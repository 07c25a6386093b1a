#include "tram/prove/citp/sentence.h"

#include "tram/prove/terms.h"
#include "tram/stepper/describe.h"
#include "tram/syntax/printer.h"
#include "tram/theory/primitive.h"

/* Of one command. To watch a reduction is slow, and nobody would read a longer list. */
enum { DOUBTS_LISTED = 8 };

void note_doubt(const Proof *proof, Goal goal, const Pattern *term, Mode mode, Subgoal *trusting)
{
    if (!term)
        return;
    const char *doubt = *proof->doubts < DOUBTS_LISTED ? doubt_of(proof->hazards, goal, term, mode)
                                                       : "that the command's other reductions hold for all values";
    *proof->doubts += doubt != NULL;
    subgoal_trust(trusting, (Trust){proof->place, doubt});
}

const Pattern *reduce_for(const Proof *proof, Goal goal, const Pattern *term, Subgoal *user)
{
    note_doubt(proof, goal, term, MODE_REDUCE, user);
    return goal_reduce(goal, term);
}

static Mode right_mode(Axiom sentence)
{
    return sentence.behavioural ? MODE_BEHAVIOURAL : MODE_REDUCE;
}

static Mode left_mode(Axiom sentence)
{
    return sentence.transition ? MODE_EXECUTE : right_mode(sentence);
}

static Axiom with_reduced_sides(Goal goal, Axiom sentence)
{
    sentence.left = goal_rewrite(goal, sentence.left, left_mode(sentence));
    sentence.right = goal_rewrite(goal, sentence.right, right_mode(sentence));
    return sentence;
}

static void note_doubts(const Proof *proof, Subgoal *subgoal, Axiom sentence)
{
    note_doubt(proof, subgoal->goal, sentence.left, left_mode(sentence), subgoal);
    note_doubt(proof, subgoal->goal, sentence.right, right_mode(sentence), subgoal);
}

/* A normal form has the sides of `=` in any order, but IP will use them from left to right. They get the order in
 * which they were written or, if equations have made others of them, the constructor goes on the right. */
static const Pattern *oriented(Goal goal, const Pattern *written, const Pattern *reduced)
{
    if (!is_standard(reduced, "_ = _"))
        return reduced;
    const Pattern *left = reduced->arguments[0], *right = reduced->arguments[1];
    bool swaps = is_constructed(left) && !is_constructed(right);
    if (is_standard(written, "_ = _")) {
        const Pattern *first = goal_reduce(goal, written->arguments[0]);
        swaps = goal_equal(goal, first, right) || (swaps && !goal_equal(goal, first, left));
    }
    return swaps ? goal_apply(goal, "_ = _", (const Pattern *[]){right, left}) : reduced;
}

/* A `:=` would reduce to a truth value, and so lose what it binds. */
static const Pattern *reduced_condition(const Proof *proof, Subgoal *subgoal, const Pattern *condition)
{
    if (!condition || symbol_has_role(condition->symbol, ROLE_MATCH))
        return condition;
    if (!is_standard(condition, "_ /\\ _"))
        return oriented(subgoal->goal, condition, reduce_for(proof, subgoal->goal, condition, subgoal));
    stack_check();
    const Pattern *parts[2];
    for (int i = 0; i < 2; i++)
        parts[i] = goal_import(subgoal->goal, reduced_condition(proof, subgoal, condition->arguments[i]));
    return goal_apply(subgoal->goal, "_ /\\ _", parts);
}

static bool is_unchanged(Goal goal, Axiom before, Axiom after)
{
    return goal_equal(goal, before.left, after.left) && goal_equal(goal, before.right, after.right) &&
           (after.condition ? goal_equal(goal, before.condition, after.condition) : !before.condition);
}

/* Takes sentences whose sides are reduced already, for the subgoal's own. */
static void adopt_normal_forms(const Proof *proof, Subgoal *subgoal, Remainder remainder)
{
    EACH (sentence, remainder.written) {
        note_doubts(proof, subgoal, sentence);
        const Pattern *condition = reduced_condition(proof, subgoal, sentence.condition);
        remainder.reduced.items[sentence_index].condition = condition && is_truth(condition, true) ? NULL : condition;
    }
    subgoal->sentences = remainder.reduced;
}

bool reduce_sentences(const Proof *proof, Subgoal *subgoal)
{
    Remainder all = {.written = subgoal->sentences};
    EACH (sentence, all.written)
        PUSH(all.reduced, with_reduced_sides(subgoal->goal, sentence));
    adopt_normal_forms(proof, subgoal, all);
    EACH (sentence, all.written)
        if (!is_unchanged(subgoal->goal, sentence, subgoal->sentences.items[sentence_index]))
            return true;
    return false;
}

bool discharge_if_absurd(const Proof *proof, Subgoal *subgoal)
{
    const Axiom *absurdity = proof->absurdity ? proof->absurdity : goal_absurdity(subgoal->goal);
    if (proof->absurdity)
        subgoal_trust(subgoal, (Trust){absurdity->place, "that true is false"});
    else if (absurdity)
        note_doubt(proof, subgoal->goal, absurdity->condition, MODE_REDUCE, subgoal);
    subgoal->discharged = absurdity != NULL;
    return subgoal->discharged;
}

/* The sides are in normal form. As in CafeOBJ, a sentence whose condition is not yet true waits for IP. */
static bool holds(const Proof *proof, Subgoal *subgoal, Axiom sentence)
{
    Goal goal = subgoal->goal;
    if (sentence.condition && !is_truth(goal_reduce(goal, sentence.condition), true))
        return false;
    if (goal_equal(goal, sentence.left, sentence.right))
        return true;
    const Pattern *equation = goal_apply(goal, "_ = _", (const Pattern *[]){sentence.left, sentence.right});
    if (!equation || !is_truth(goal_reduce(goal, equation), true))
        return false;
    note_doubt(proof, goal, equation, MODE_REDUCE, subgoal);
    return true;
}

Remainder try_to_discharge(const Proof *proof, Subgoal *subgoal)
{
    Remainder remainder = {0};
    if (discharge_if_absurd(proof, subgoal))
        return remainder;
    EACH (sentence, subgoal->sentences) {
        Axiom reduced = with_reduced_sides(subgoal->goal, sentence);
        if (holds(proof, subgoal, reduced)) {
            note_doubts(proof, subgoal, sentence);
        } else {
            PUSH(remainder.written, sentence);
            PUSH(remainder.reduced, reduced);
        }
    }
    subgoal->discharged = !remainder.written.count;
    return remainder;
}

void keep_remainder(const Proof *proof, Subgoal *subgoal, Remainder remainder, bool as_written)
{
    if (as_written)
        subgoal->sentences = remainder.written;
    else
        adopt_normal_forms(proof, subgoal, remainder);
}

void spoil(const Proof *proof, Subgoal *subgoal, bool as_written)
{
    Remainder remainder = try_to_discharge(proof, subgoal);
    if (remainder.written.count)
        keep_remainder(proof, subgoal, remainder, as_written);
}

static bool is_value(const Pattern *term)
{
    return is_truth(term, true) || is_truth(term, false) || term->kind == PATTERN_LITERAL;
}

/* `true = p` is used from right to left, and neither `false = true` nor `a = a` is used to rewrite. */
void assume(const Proof *proof, Subgoal *subgoal, Axiom axiom)
{
    axiom.left = goal_import(subgoal->goal, axiom.left);
    axiom.right = goal_import(subgoal->goal, axiom.right);
    if (is_value(axiom.left) && !is_value(axiom.right) && !axiom.transition) {
        const Pattern *value = axiom.left;
        axiom.left = axiom.right;
        axiom.right = value;
    }
    axiom.executable = !is_value(axiom.left) && !pattern_equal(axiom.left, axiom.right);
    if (!axiom.place.source)
        axiom.place = proof->place;
    subgoal->goal = goal_assume(subgoal->goal, assumption_of(subgoal->goal, axiom));
}

void assume_equal(const Proof *proof, Subgoal *subgoal, const Pattern *left, const Pattern *right)
{
    assume(proof, subgoal, (Axiom){.left = left, .right = right});
}

static void add_parts(Goal goal, const Pattern *condition, Axioms *parts)
{
    stack_check();
    if (is_standard(condition, "_ /\\ _")) {
        add_parts(goal, condition->arguments[0], parts);
        add_parts(goal, condition->arguments[1], parts);
    } else if (is_standard(condition, "_ = _")) {
        PUSH(*parts, (Axiom){.left = condition->arguments[0], .right = condition->arguments[1]});
    } else if (symbol_has_role(condition->symbol, ROLE_MATCH)) {
        PUSH(*parts, (Axiom){.left = condition->arguments[1], .right = condition->arguments[0]});
    } else {
        PUSH(*parts, (Axiom){.left = condition, .right = goal_truth(goal, true)});
    }
}

Axioms condition_parts(Goal goal, const Pattern *condition)
{
    Axioms parts = {0};
    add_parts(goal, goal_import(goal, condition), &parts);
    return parts;
}

void assume_condition(const Proof *proof, Subgoal *subgoal, Axioms parts)
{
    Goal before = subgoal->goal;
    EACH (part, parts) {
        const Pattern *left = reduce_for(proof, before, part.left, subgoal);
        const Pattern *right = reduce_for(proof, before, part.right, subgoal);
        if (!goal_equal(before, left, right))
            assume_equal(proof, subgoal, left, right);
    }
}

const Pattern *formula_of(Goal goal, Axiom equation)
{
    const Pattern *sides[] = {goal_import(goal, equation.left), goal_import(goal, equation.right)};
    const Pattern *formula = sides[0];
    if (!is_truth(sides[1], true))
        formula = goal_apply(goal, is_truth(sides[1], false) ? "not _" : "_ = _", sides);
    if (!equation.condition)
        return formula;
    const Pattern *premise = formula_of_all(goal, condition_parts(goal, equation.condition));
    return goal_apply(goal, "_ implies _", (const Pattern *[]){premise, formula});
}

const Pattern *formula_of_all(Goal goal, Axioms equations)
{
    const Pattern *all = formula_of(goal, equations.items[0]);
    for (size_t i = 1; i < equations.count; i++)
        all = goal_apply(goal, "_ and _", (const Pattern *[]){all, formula_of(goal, equations.items[i])});
    return all;
}

Patterns variables_of(Axiom axiom)
{
    Patterns variables = {0};
    collect_variables(axiom.left, &variables);
    collect_variables(axiom.right, &variables);
    collect_variables(axiom.condition, &variables);
    return variables;
}

const char *spell_axiom(Goal goal, Axiom axiom)
{
    Text text = {0};
    print_axiom(&text, goal.module->signature, &axiom);
    return text_string(&text);
}

const char *spell_term(Goal goal, const Pattern *term)
{
    return describe_term(goal.module->signature, term_of_pattern(goal_import(goal, term)));
}
