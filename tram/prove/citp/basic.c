/* The tactics that need nothing but the subgoal: RD, NF, CT, TC and IP. */
#include "tram/prove/citp/sentence.h"
#include "tram/prove/citp/tactic.h"

static void give_one_child(Subgoal *subgoal, Subgoal *child)
{
    Subgoals children = {0};
    PUSH(children, child);
    subgoal_split(subgoal, children);
}

bool tactic_reduce(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Remainder remainder = try_to_discharge(proof, subgoal);
    if (subgoal->discharged)
        return true;
    if (tactic->as_written || subgoal->as_written) {
        keep_remainder(proof, subgoal, remainder, true);
        return true;
    }
    Subgoal *child = subgoal_case(subgoal, tactic->name);
    keep_remainder(proof, child, remainder, false);
    give_one_child(subgoal, child);
    return true;
}

bool tactic_normalize(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Subgoal *child = subgoal_case(subgoal, tactic->name);
    if (reduce_sentences(proof, child))
        give_one_child(subgoal, child);
    return true;
}

bool tactic_contradiction(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    (void)tactic;
    discharge_if_absurd(proof, subgoal);
    return true;
}

/* Changes the one sentence of a new case, and says whether it could. */
typedef bool SentenceChange(const Proof *proof, Subgoal *child, Axiom *sentence);

/* Each sentence gets a child. A lone sentence that does not change gets none. */
static bool change_each(Proof *proof, Subgoal *subgoal, const Tactic *tactic, SentenceChange *change, bool last_first)
{
    Subgoals children = {0};
    size_t count = subgoal->sentences.count;
    for (size_t i = 0; i < count; i++) {
        Subgoal *child =
            subgoal_of_sentence(subgoal, tactic->name, subgoal->sentences.items[last_first ? count - 1 - i : i]);
        if (proof->switches.spoiler)
            reduce_sentences(proof, child);
        bool changed = change(proof, child, child->sentences.items);
        if (!changed && count == 1)
            return true;
        if (proof->switches.spoiler)
            spoil(proof, child, tactic->as_written);
        PUSH(children, child);
    }
    subgoal_split(subgoal, children);
    return true;
}

static bool fix_variables(const Proof *proof, Subgoal *child, Axiom *sentence)
{
    (void)proof;
    Substitution constants = subgoal_fix_variables(child, variables_of(*sentence));
    *sentence = substitute_axiom(child->goal.module->signature, *sentence, constants);
    return constants.variables.count;
}

bool tactic_constants(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    return change_each(proof, subgoal, tactic, fix_variables, false);
}

/* To assume a condition with a variable would be to assume it of every value. */
static bool has_ground_condition(Axiom sentence)
{
    return sentence.condition && !has_variable(sentence.condition);
}

static bool move_condition(const Proof *proof, Subgoal *child, Axiom *sentence)
{
    if (!has_ground_condition(*sentence))
        return false;
    assume_condition(proof, child, condition_parts(child->goal, sentence->condition));
    sentence->condition = NULL;
    return true;
}

bool tactic_implication(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    return change_each(proof, subgoal, tactic, move_condition, true);
}

static bool fold_condition(const Proof *proof, Subgoal *child, Axiom *sentence)
{
    Goal goal = child->goal;
    if (!has_ground_condition(*sentence) || sentence->transition)
        return false;
    const Pattern *sides[] = {goal_import(goal, sentence->left), goal_import(goal, sentence->right)};
    const Pattern *premise = formula_of_all(goal, condition_parts(goal, sentence->condition));
    const Pattern *conclusion = is_truth(sides[1], true) ? sides[0] : goal_apply(goal, "_ = _", sides);
    sentence->left =
        goal_apply(goal, "_ implies _", (const Pattern *[]){reduce_for(proof, goal, premise, child), conclusion});
    sentence->right = goal_truth(goal, true);
    sentence->condition = NULL;
    return true;
}

bool tactic_fold_condition(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    return needs_connectives(subgoal->goal, proof->place, tactic) &&
           change_each(proof, subgoal, tactic, fold_condition, true);
}
