#include "tram/prove/citp/tree.h"

#include "tram/prove/terms.h"
#include "tram/support/collector.h"

#include <ctype.h>
#include <stdlib.h>

Proof *proof_new(Goal goal, Axioms claims, Place place)
{
    Proof *proof = NEW(Proof, NEW(Subgoal, .goal = goal, .sentences = claims), .claims = claims, .place = place);
    proof->doubts = NEW_ARRAY(size_t, 1);
    proof->hazards = hazards_of(goal);
    EACH (member, goal.origin->closure)
        EACH (axiom, member->axioms)
            if (axiom->executable && !axiom->condition && axiom_is_absurd(axiom))
                proof->absurdity = axiom;
    return proof;
}

static void collect_open(Subgoal *subgoal, Subgoals *open, size_t most)
{
    stack_check();
    if (!subgoal->children.count && !subgoal->discharged)
        PUSH(*open, subgoal);
    for (size_t i = 0; i < subgoal->children.count && open->count < most; i++)
        collect_open(subgoal->children.items[i], open, most);
}

Subgoals proof_open_subgoals(const Proof *proof)
{
    Subgoals open = {0};
    collect_open(proof->root, &open, SIZE_MAX);
    return open;
}

Subgoal *proof_target(const Proof *proof)
{
    if (proof->selected)
        return proof->selected;
    Subgoals open = {0};
    collect_open(proof->root, &open, 1);
    return open.count ? open.items[0] : NULL;
}

Subgoal *proof_find(const Proof *proof, const char *name)
{
    Subgoal *subgoal = proof->root;
    if (spells(name, "root"))
        return subgoal;
    for (char *end; isdigit((unsigned char)*name); name = end + (*end == '-')) {
        size_t number = strtoul(name, &end, 10);
        if (!number || number > subgoal->children.count)
            return NULL;
        subgoal = subgoal->children.items[number - 1];
        if (!*end)
            return subgoal;
    }
    return NULL;
}

static bool is_listed(Trusts trusts, Trust trust)
{
    EACH (other, trusts)
        if (other.place.source == trust.place.source && other.place.offset == trust.place.offset &&
            spells(other.text, trust.text))
            return true;
    return false;
}

static void collect_trusts(const Subgoal *subgoal, Trusts *trusts)
{
    stack_check();
    EACH (trust, subgoal->trusts)
        if (!is_listed(*trusts, trust))
            PUSH(*trusts, trust);
    EACH (child, subgoal->children)
        collect_trusts(child, trusts);
}

Trusts proof_trusts(const Proof *proof)
{
    Trusts trusts = {0};
    collect_trusts(proof->root, &trusts);
    return trusts;
}

Subgoal *subgoal_case(Subgoal *parent, const char *tactic)
{
    return NEW(Subgoal, parent, .tactic = tactic, .goal = parent->goal, .sentences = parent->sentences,
               .induction_variables = parent->induction_variables, .definitions = parent->definitions);
}

void subgoal_split(Subgoal *parent, Subgoals children)
{
    EACH (child, children)
        child->number = child_index + 1;
    parent->children = children;
    parent->discharged = false;
}

static void print_path(Text *text, const Subgoal *subgoal)
{
    stack_check();
    if (subgoal->parent->parent) {
        print_path(text, subgoal->parent);
        text_add(text, "-");
    }
    text_format(text, "%zu", subgoal->number);
}

const char *subgoal_name(const Subgoal *subgoal)
{
    if (!subgoal->parent)
        return "root";
    Text text = {0};
    print_path(&text, subgoal);
    return text_string(&text);
}

bool subgoal_is_discharged(const Subgoal *subgoal)
{
    stack_check();
    EACH (child, subgoal->children)
        if (!subgoal_is_discharged(child))
            return false;
    return subgoal->children.count || subgoal->discharged;
}

void subgoal_trust(Subgoal *subgoal, Trust trust)
{
    if (trust.text)
        PUSH(subgoal->trusts, trust);
}

Subgoal *subgoal_of_sentence(Subgoal *parent, const char *tactic, Axiom sentence)
{
    Subgoal *child = subgoal_case(parent, tactic);
    child->sentences = (Axioms){0};
    PUSH(child->sentences, sentence);
    return child;
}
