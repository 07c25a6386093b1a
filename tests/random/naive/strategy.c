/* Strategy lists: as written, or the lazy default. */
#include "tests/random/naive/rewriter.h"

#include <string.h>

/* The needed arguments, a try, the other arguments and another try. */
static Steps default_strategy(int arity, unsigned needed)
{
    Steps strategy = {0};
    for (int i = 0; i < arity; i++)
        if (needed >> i & 1)
            strategy.steps[strategy.count++] = i + 1;
    if (strategy.count < arity)
        strategy.steps[strategy.count++] = 0;
    for (int i = 0; i < arity; i++)
        if (!(needed >> i & 1))
            strategy.steps[strategy.count++] = i + 1;
    strategy.steps[strategy.count++] = 0;
    return strategy;
}

/* A list with no try at all gets one at its end. */
static Steps written_strategy(const Function *head)
{
    Steps strategy = {.count = head->step_count};
    bool tries = false;
    for (int i = 0; i < head->step_count; i++) {
        strategy.steps[i] = head->steps[i];
        tries |= head->steps[i] == 0;
    }
    strategy.count += !tries;
    return strategy;
}

/* A bit for each argument that the left side looks into. */
static unsigned needed_by(const Function *head, const Tree *left)
{
    unsigned needed = 0;
    for (int i = 0; i < head->arity; i++) {
        const Tree *argument = left->arguments[i];
        if (argument->head != OPERATOR_VARIABLE || argument->sort != head->typings[0].arguments[i])
            needed |= 1U << i;
    }
    return needed;
}

void find_habits(Rewriter *rewriter)
{
    const Specification *specification = rewriter->specification;
    unsigned needed[MOST_OPERATORS] = {0};
    bool lazy[MOST_OPERATORS] = {0}, rewrites[MOST_OPERATORS] = {0};
    for (int i = 0; i < rewriter->axiom_count; i++) {
        const Equation *equation = &rewriter->axioms[i];
        int number = equation->left->head;
        const Function *head = &specification->operators[number];
        rewrites[number] |= !equation->transition || rewriter->goal->executes;
        if (head->typing_count == 1 || tree_typing(specification, equation->left) == head->typings) {
            lazy[number] = !head->assoc && !head->comm;
            needed[number] |= needed_by(head, equation->left);
        }
    }

    for (int i = 0; i < specification->operator_count; i++) {
        const Function *head = &specification->operators[i];
        Habits *habits = &rewriter->habits[i];
        /* `idem` is an equation like any other. */
        lazy[i] |= head->idem && !head->assoc && !head->comm;
        habits->unwritten = default_strategy(head->arity, lazy[i] ? needed[i] : ~0U);
        habits->wide = head->step_count ? written_strategy(head) : habits->unwritten;
        habits->narrow = head->step_count || !lazy[i] ? habits->wide : default_strategy(head->arity, ~0U);
        habits->varies = head->typing_count > 1 && memcmp(&habits->wide, &habits->narrow, sizeof(Steps)) != 0;
        bool computes = i < OPERATOR_FIRST_FREE && head->arity;
        bool has_attributes = head->assoc || head->comm || head->idem || head->identity;
        habits->inert = !rewrites[i] && !computes && !has_attributes && !habits->varies;
    }
}

const Steps *strategy_for(const Rewriter *rewriter, Tree *tree)
{
    const Habits *habits = &rewriter->habits[tree->head];
    if (tree->head < OPERATOR_FIRST_FREE || !(habits->varies || rewriter->imitating))
        return &habits->wide;
    const Typing *typing = tree_typing(rewriter->specification, tree);
    /* CafeOBJ forgets the written list of a term that has an error sort. */
    if (!typing && rewriter->imitating)
        return &habits->unwritten;
    return typing && typing != head_of(rewriter, tree)->typings ? &habits->narrow : &habits->wide;
}
