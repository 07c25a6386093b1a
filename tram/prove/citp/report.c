#include "tram/prove/citp/report.h"

#include "tram/prove/citp/sentence.h"
#include "tram/support/collector.h"

void print_trusts(Text *text, Trusts trusts)
{
    EACH (trust, trusts)
        text_format(text, "--   %s:%u: %s\n", trust.place.source->path, place_locate(trust.place).line, trust.text);
}

void print_verdict(Text *text, const Proof *proof)
{
    Subgoals open = proof_open_subgoals(proof);
    if (open.count) {
        text_format(text, ">> Next target goal is \"%s\".\n>> Remaining %zu goal%s.\n", subgoal_name(open.items[0]),
                    open.count, open.count == 1 ? "" : "s");
        return;
    }
    Trusts trusts = proof_trusts(proof);
    text_add(text, "** All goals are successfully discharged.\n");
    text_add(text, trusts.count ? "-- It took on trust:\n" : "-- It took nothing on trust.\n");
    print_trusts(text, trusts);
}

/* A tree may have thousands of lines, so each name is made from its parent's. */
static void print_branch(Text *text, const Subgoal *subgoal, const char *name, const Subgoal *target)
{
    stack_check();
    text_add(text, subgoal == target ? ">" : "");
    if (subgoal->parent)
        text_format(text, "[%s] ", subgoal->tactic);
    text_add(text, name);
    text_add(text, subgoal_is_discharged(subgoal) ? "*\n" : "\n");
    EACH (child, subgoal->children) {
        const char *number = format_string("%zu", child->number);
        print_branch(text, child, subgoal->parent ? format_string("%s-%s", name, number) : number, target);
    }
}

void print_tree(Text *text, const Proof *proof)
{
    print_branch(text, proof->root, "root", proof_target(proof));
}

/* `known` of its assumptions, the oldest, are left out. */
static void print_contents(Text *text, const Subgoal *subgoal, size_t known)
{
    Goal goal = subgoal->goal;
    text_format(text, "goal %s", subgoal_name(subgoal));
    if (subgoal->parent)
        text_format(text, ", from %s", subgoal->tactic);
    text_add(text, subgoal_is_discharged(subgoal) ? ", discharged\n" : "\n");
    for (size_t i = goal.assumptions.count - known; i-- > 0;)
        text_format(text, "  assume %s .\n", spell_axiom(goal, *goal.assumptions.items[i]));
    EACH (sentence, subgoal->sentences)
        text_format(text, "  prove  %s .\n", spell_axiom(goal, sentence));
}

void print_subgoal(Text *text, const Subgoal *subgoal)
{
    print_contents(text, subgoal, 0);
}

/* The parent may have gained assumptions since it was split. */
static size_t count_inherited(const Subgoal *subgoal)
{
    Assumptions own = subgoal->goal.assumptions, parents = subgoal->parent->goal.assumptions;
    size_t count = 0;
    while (count < own.count && count < parents.count &&
           own.items[own.count - 1 - count] == parents.items[parents.count - 1 - count])
        count++;
    return count;
}

static void print_full_branch(Text *text, const Subgoal *subgoal)
{
    stack_check();
    print_contents(text, subgoal, subgoal->parent ? count_inherited(subgoal) : 0);
    EACH (child, subgoal->children)
        print_full_branch(text, child);
}

void print_full_tree(Text *text, const Proof *proof)
{
    print_full_branch(text, proof->root);
}
