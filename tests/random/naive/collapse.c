/* What becomes of an axiom when its variables take an identity.
 *
 * With `id: nil`, an equation on `a ; X` is one on a lone `a` too. But the equation `f(X ; Y) = f(X) + f(Y)` would take
 * `f(a)` as `f(a ; nil)`, and give `f(a)` again. So a match may not give the identity to a set of variables for which
 * the equation feeds itself. */
#include "tests/random/naive/rewriter.h"

/* A bit for each variable that stands right under an `id:` operator, and may take the identity. */
static unsigned candidates_in(const Rewriter *rewriter, const Tree *pattern)
{
    const Function *head = head_of(rewriter, pattern);
    unsigned candidates = 0;
    for (int i = 0; i < head->arity; i++) {
        const Tree *argument = pattern->arguments[i];
        if (head->matches_identity && argument->head == OPERATOR_VARIABLE && argument->sort == TOP_SORT)
            candidates |= 1U << argument->number;
        candidates |= candidates_in(rewriter, argument);
    }
    return candidates;
}

/* The only simplifications that CafeOBJ makes here. */
static Tree *simplified(Rewriter *rewriter, Tree *tree)
{
    Tree *first = tree->arguments[0], *second = tree->arguments[1];
    bool comparison = tree->head == OPERATOR_EQUAL || tree->head == OPERATOR_UNEQUAL;
    if (comparison && trees_equal(rewriter, first, second))
        return tree_new(rewriter->specification, tree->head == OPERATOR_EQUAL ? OPERATOR_TRUE : OPERATOR_FALSE);
    if (tree->head == OPERATOR_IF && (first->head == OPERATOR_TRUE || first->head == OPERATOR_FALSE))
        return first->head == OPERATOR_TRUE ? second : tree->arguments[2];
    int decisive = tree->head == OPERATOR_AND ? OPERATOR_FALSE : OPERATOR_TRUE;
    for (int i = 0; (tree->head == OPERATOR_AND || tree->head == OPERATOR_OR) && i < 2; i++) {
        int value = tree->arguments[i]->head;
        if (value == OPERATOR_TRUE || value == OPERATOR_FALSE)
            return tree->arguments[value == decisive ? i : 1 - i];
    }
    return tree;
}

/* The term with the identity for each variable in the set, and then without identities. It may be NULL. */
static Tree *collapsed(Rewriter *rewriter, const Tree *term, unsigned set, bool simplifies)
{
    if (!term)
        return NULL;
    if (term->head == OPERATOR_VARIABLE && set >> term->number & 1)
        return tree_new(rewriter->specification, OPERATOR_FIRST_FREE);
    rewriter_spend(rewriter, true);
    Tree *tree = tree_new(rewriter->specification, term->head);
    *tree = *term;
    for (int i = 0; i < head_of(rewriter, term)->arity; i++)
        tree->arguments[i] = collapsed(rewriter, term->arguments[i], set, simplifies);
    Tree *rest = head_of(rewriter, tree)->matches_identity ? drop_identity(rewriter, tree) : NULL;
    return rest ? rest : simplifies ? simplified(rewriter, tree) : tree;
}

static bool matches_within(Rewriter *rewriter, Tree *pattern, Tree *term)
{
    bool found = matches_as_written(rewriter, pattern, term);
    for (int i = 0; !found && i < head_of(rewriter, term)->arity; i++)
        found = matches_within(rewriter, pattern, term->arguments[i]);
    return found;
}

static bool feeds_itself(Rewriter *rewriter, const Equation *equation, unsigned set)
{
    Tree *left = collapsed(rewriter, equation->left, set, false);
    if (left->head == OPERATOR_VARIABLE)
        return true;
    Tree *condition = collapsed(rewriter, equation->condition, set, true);
    if (condition && condition->head == OPERATOR_FALSE)
        return false;
    return matches_within(rewriter, left, collapsed(rewriter, equation->right, set, true)) ||
           (condition && matches_within(rewriter, left, condition));
}

/* A set has to be reached by way of harmless sets, one variable at a time. */
static bool is_allowed(Rewriter *rewriter, const Equation *equation, unsigned set)
{
    if (!set)
        return true;
    if (feeds_itself(rewriter, equation, set))
        return false;
    for (int i = 0; i < MOST_VARIABLES; i++)
        if (set >> i & 1 && is_allowed(rewriter, equation, set & ~(1U << i)))
            return true;
    return false;
}

void drop_looping_matches(Rewriter *rewriter, const Equation *equation, Matches *matches)
{
    unsigned candidates = matches->count ? candidates_in(rewriter, equation->left) : 0;
    if (!candidates)
        return;
    int kept = 0;
    for (int i = 0; i < matches->count; i++) {
        unsigned set = 0;
        for (int k = 0; k < MOST_VARIABLES; k++)
            if (candidates >> k & 1 && tree_current(matches->items[i].values[k])->head == OPERATOR_FIRST_FREE)
                set |= 1U << k;
        if (is_allowed(rewriter, equation, set))
            matches->items[kept++] = matches->items[i];
    }
    matches->count = kept;
}

static void add_axiom_for_lone_element(Rewriter *rewriter, Equation axiom)
{
    for (int i = 0; head_of(rewriter, axiom.left)->matches_identity && i < 2; i++) {
        const Tree *vanishing = axiom.left->arguments[i], *element = axiom.left->arguments[1 - i];
        if (vanishing->head != OPERATOR_VARIABLE || vanishing->sort != TOP_SORT || element->head == OPERATOR_VARIABLE)
            continue;
        unsigned set = 1U << vanishing->number;
        if (!is_allowed(rewriter, &axiom, set))
            continue;
        Equation *lone = &rewriter->axioms[rewriter->axiom_count++];
        *lone = axiom;
        lone->left = collapsed(rewriter, axiom.left, set, false);
        lone->right = collapsed(rewriter, axiom.right, set, false);
        lone->condition = collapsed(rewriter, axiom.condition, set, false);
    }
}

void find_axioms(Rewriter *rewriter)
{
    const Specification *specification = rewriter->specification;
    rewriter->axiom_count = 0;
    for (int i = 0; i < specification->equation_count; i++) {
        if (specification->equations[i].layer > rewriter->goal->layer)
            continue;
        rewriter->axioms[rewriter->axiom_count++] = specification->equations[i];
        add_axiom_for_lone_element(rewriter, specification->equations[i]);
    }
}
