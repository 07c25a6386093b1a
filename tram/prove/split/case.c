/* Assuming an atom is ground completion (Knuth and Bendix, 1970). An equality is oriented, and each earlier fact in
 * which its left side occurs is taken out, reduced and assumed again:
 *
 *     eq pc(s,p) = crit .   then  p = r         gives   eq p = r .  eq pc(s,r) = crit .
 *     eq pc(s,r) = wait .   too                 gives   the false premise pc(s,p) = crit: there is no such case
 *
 * A fresh constant goes on the left wherever its sort allows, since to substitute for it loses nothing. */
#include "tram/prove/split/case.h"

#include "tram/prove/terms.h"
#include "tram/theory/primitive.h"

/* The user's equations may keep completion from ending. What is left then stays as premises. */
enum { ROUND_LIMIT = 500 };

/* How much a term would rather be on the left. */
typedef enum { RANK_VALUE, RANK_DEFINED, RANK_UNKNOWN } Rank;

static Rank rank_of(const Workspace *space, const Pattern *term)
{
    if (goal_is_unknown(space->goal, term))
        return RANK_UNKNOWN;
    return term->kind != PATTERN_APPLICATION || term->declaration->attributes.constructor ? RANK_VALUE : RANK_DEFINED;
}

static bool may_rewrite(const Workspace *space, const Pattern *left, const Pattern *right)
{
    if (left->kind != PATTERN_APPLICATION || is_truth(left, true) || is_truth(left, false))
        return false;
    /* Equations that take a constructor apart would never see it again. */
    if (rank_of(space, left) == RANK_VALUE && rank_of(space, right) != RANK_VALUE)
        return term_contains(left, right) && sort_at_most(space->signature, right->sort, left->sort);
    return sort_at_most(space->signature, right->sort, left->sort) && !term_contains(right, left);
}

static bool goes_left(const Workspace *space, const Pattern *one, const Pattern *other)
{
    if (rank_of(space, one) != rank_of(space, other))
        return rank_of(space, one) > rank_of(space, other);
    if (term_size(one) != term_size(other))
        return term_size(one) > term_size(other);
    return map_get_number(&space->numbers, one) < map_get_number(&space->numbers, other);
}

static const Fact *fact_new(Workspace *space, Fact fact)
{
    fact.equation = assumption_of(space->goal, (Axiom){fact.left, fact.right, .executable = true});
    return duplicate(&fact, sizeof fact);
}

/* An equality that cannot be oriented is assumed as any other atom is. */
static const Fact *fact_of(Workspace *space, const Pattern *atom, bool truth)
{
    if (truth && atom->symbol == space->equality) {
        int first = goes_left(space, atom->arguments[0], atom->arguments[1]) ? 0 : 1;
        for (int side = first; side < first + 2; side++) {
            const Pattern *left = atom->arguments[side % 2], *right = atom->arguments[1 - side % 2];
            if (may_rewrite(space, left, right))
                return fact_new(space, (Fact){atom, truth, left, .right = right});
        }
    }
    return fact_new(space, (Fact){atom, truth, atom, .right = truth ? space->truth : space->falsehood});
}

const Pattern *fact_formula(Workspace *space, const Fact *fact)
{
    if (!fact->truth)
        return workspace_connect(space, "not _", fact->atom, NULL);
    /* Whoever compares with `==` has not said that `wait = crit` is false. */
    if (fact->left != fact->atom && space->caution->compares)
        return workspace_connect(space, "_ == _", fact->left, fact->right);
    return fact->atom;
}

static bool has_symbol(const Pattern *term, const Symbol *symbol)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_symbol(term->arguments[i], symbol))
            return true;
    return term->symbol == symbol;
}

static bool may_change(const Fact *fact, const Pattern *term)
{
    const Pattern *left = fact->left;
    return left->symbol->theory & THEORY_ASSOC ? has_symbol(term, left->symbol) : term_contains(term, left);
}

typedef struct {
    Workspace *space;
    Case result;
    Facts waiting;  /* those that were taken out */
    size_t in_goal; /* how many of the result's facts its goal has; SIZE_MAX if it has others too */
} Completion;

static Goal goal_with(Workspace *space, Facts facts, const Fact *omitted)
{
    Assumptions equations = {0};
    EACH (fact, facts)
        if (fact != omitted)
            PUSH(equations, fact->equation);
    return goal_assume_only(space->goal, equations);
}

static void update_goal(Completion *completion)
{
    if (completion->in_goal != completion->result.facts.count)
        completion->result.goal = goal_with(completion->space, completion->result.facts, NULL);
    completion->in_goal = completion->result.facts.count;
}

static bool equates_literals(const Workspace *space, const Fact *fact)
{
    const Pattern *atom = fact->atom;
    return atom && fact->truth && atom->symbol == space->equality && atom->arguments[0]->kind == PATTERN_LITERAL &&
           atom->arguments[1]->kind == PATTERN_LITERAL;
}

static void add_fact(Completion *completion, const Fact *added)
{
    /* No equation says that `1 = 2` is false, but the premise `1 == 2` is. */
    if (equates_literals(completion->space, added)) {
        const Pattern *const *sides = added->atom->arguments;
        Premise absurd = {.formula = workspace_connect(completion->space, "_ == _", sides[0], sides[1])};
        completion->result = case_with_premise(completion->result, absurd);
        return;
    }
    Facts kept = {0};
    EACH (fact, completion->result.facts) {
        /* An equation is derived only once for each left side, so it must stay while that does. */
        if (!may_change(added, fact->left) && (!fact->atom || !may_change(added, fact->right)))
            PUSH(kept, fact);
        else if (fact->atom)
            PUSH(completion->waiting, fact);
    }
    if (kept.count < completion->result.facts.count)
        completion->in_goal = SIZE_MAX;
    PUSH(kept, added);
    completion->result.facts = kept;
}

static bool is_plain_atom(const Pattern *term)
{
    const Primitive *primitive = term->symbol ? term->symbol->primitive : NULL;
    return term->kind == PATTERN_APPLICATION && !is_truth(term, true) && !is_truth(term, false) &&
           (!primitive || primitive->role == ROLE_FUNCTION);
}

/* The atom of a normal form that is an atom or its negation, `atom xor true`. Otherwise NULL. */
static const Pattern *literal_in(const Pattern *formula, bool *truth)
{
    *truth = !is_standard(formula, "_ xor _");
    if (*truth)
        return is_plain_atom(formula) ? formula : NULL;
    for (int side = 0; side < 2; side++)
        if (is_truth(formula->arguments[side], true) && is_plain_atom(formula->arguments[1 - side]))
            return formula->arguments[1 - side];
    return NULL;
}

/* Most facts do not touch one another, so the goal is made again only if one of the latest could matter. */
static const Pattern *normal_form(Completion *completion, const Pattern *formula)
{
    const Facts *facts = &completion->result.facts;
    if (completion->in_goal == SIZE_MAX)
        update_goal(completion);
    const Pattern *normal = workspace_reduce(completion->space, completion->result.goal, formula);
    for (size_t i = completion->in_goal; i < facts->count; i++) {
        if (may_change(facts->items[i], normal)) {
            update_goal(completion);
            return workspace_reduce(completion->space, completion->result.goal, formula);
        }
    }
    return normal;
}

static Case complete(Completion *completion)
{
    Workspace *space = completion->space;
    EACH (fact, completion->waiting) {
        const Pattern *formula = fact_formula(space, fact);
        const Pattern *normal = fact_index < ROUND_LIMIT ? normal_form(completion, formula) : NULL;
        bool truth;
        const Pattern *atom = normal ? literal_in(normal, &truth) : NULL;
        if (atom)
            add_fact(completion, fact_of(space, atom, truth));
        else if (normal != space->truth)
            completion->result = case_with_premise(completion->result, (Premise){.formula = formula});
    }
    update_goal(completion);
    return completion->result;
}

static Case case_with_fact(Workspace *space, Case parent, const Fact *fact)
{
    Completion completion = {space, parent, .in_goal = SIZE_MAX};
    DETACH(completion.result.split);
    PUSH(completion.result.split, fact->atom ? fact->atom : fact->left);
    add_fact(&completion, fact);
    return complete(&completion);
}

Case case_assume(Workspace *space, Case parent, const Pattern *atom, bool truth)
{
    return case_with_fact(space, parent, fact_of(space, atom, truth));
}

Case case_derive(Workspace *space, Case parent, const Pattern *left, const Pattern *right)
{
    return case_with_fact(space, parent, fact_new(space, (Fact){.left = left, .right = right}));
}

Case case_with_premise(Case parent, Premise premise)
{
    DETACH(parent.premises);
    PUSH(parent.premises, premise);
    return parent;
}

bool case_review(Workspace *space, Case *reviewed)
{
    EACH (fact, reviewed->facts) {
        if (!fact->atom || workspace_reduce(space, goal_with(space, reviewed->facts, fact), fact->atom) == fact->atom)
            continue;
        Completion completion = {space, *reviewed, .in_goal = SIZE_MAX};
        completion.result.facts = (Facts){0};
        EACH (other, reviewed->facts)
            if (other != fact)
                PUSH(completion.result.facts, other);
        PUSH(completion.waiting, fact);
        *reviewed = complete(&completion);
        return true;
    }
    return false;
}

bool case_drop_premises(Workspace *space, Case *changed)
{
    Premises kept = {0};
    EACH (premise, changed->premises) {
        const Pattern *value = workspace_reduce(space, changed->goal, premise.formula);
        if (value == space->falsehood) {
            changed->premises = (Premises){0};
            PUSH(changed->premises, premise);
            return false;
        }
        if (value != space->truth)
            PUSH(kept, premise);
    }
    changed->premises = kept;
    return true;
}

bool case_has_split(const Case *given, const Pattern *atom)
{
    EACH (earlier, given->split)
        if (earlier == atom)
            return true;
    return false;
}

const Pattern *under_premises(Workspace *space, Premises premises, const Pattern *claim)
{
    EACH (premise, premises)
        claim = workspace_connect(space, "_ implies _", premise.formula, claim);
    return claim;
}
