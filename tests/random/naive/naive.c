/* Reduction: follows strategies, and applies the specification's own equations. */
#include "tests/random/naive/rewriter.h"

enum { MOST_DEPTH = 100, MOST_TREE_SIZE = 300 };

/* Counts a shared part each time that it is reached, as printing and finding a sort do. */
static void bound_size(Rewriter *rewriter, Tree *tree, int *size)
{
    tree = tree_current(tree);
    if (++*size > MOST_TREE_SIZE)
        rewriter_spend(rewriter, false);
    for (int i = 0; i < head_of(rewriter, tree)->arity; i++)
        bound_size(rewriter, tree->arguments[i], size);
}

Tree *rewriter_join(Rewriter *rewriter, int head, Tree *left, Tree *right)
{
    if (!left || !right)
        return left ? left : right;
    return tree_of(rewriter->specification, head, left, right);
}

/* CafeOBJ gives a wrong sort to an `if` with sibling branches, and leaves a difference of an `if` stuck, or a sum of
 * two. */
static bool is_missorted(const Specification *specification, Tree *tree)
{
    if (tree->head == OPERATOR_MINUS)
        return tree->arguments[0]->head == OPERATOR_IF || tree->arguments[1]->head == OPERATOR_IF;
    if (tree->head == OPERATOR_PLUS)
        return tree->arguments[0]->head == OPERATOR_IF && tree->arguments[1]->head == OPERATOR_IF;
    if (tree->head != OPERATOR_IF)
        return false;
    int one = tree_sort(specification, tree->arguments[1]), other = tree_sort(specification, tree->arguments[2]);
    return !sort_within(specification, one, other) && !sort_within(specification, other, one);
}

Tree *rewriter_instantiate(Rewriter *rewriter, const Tree *pattern, const Match *match)
{
    if (match && pattern->head == OPERATOR_VARIABLE)
        return match->values[pattern->number];
    rewriter_spend(rewriter, true);
    Tree *tree = tree_new(rewriter->specification, pattern->head);
    tree->number = pattern->number;
    for (int i = 0; i < head_of(rewriter, pattern)->arity; i++)
        tree->arguments[i] = rewriter_instantiate(rewriter, pattern->arguments[i], match);
    if (!rewriter->imitating)
        return tree;
    rewriter->verdict.cafeobj_departs |= is_missorted(rewriter->specification, tree);
    /* CafeOBJ drops identities as it builds a right side, even from a part that is never reduced. */
    Tree *rest = match ? drop_identity(rewriter, tree) : NULL;
    return rest ? rest : tree;
}

static Tree *copy_unreduced(Rewriter *rewriter, Tree *value)
{
    value = tree_current(value);
    if (value->reduced)
        return value;
    rewriter_spend(rewriter, true);
    Tree *copy = tree_new(rewriter->specification, value->head);
    *copy = *value;
    for (int i = 0; i < head_of(rewriter, value)->arity; i++)
        copy->arguments[i] = copy_unreduced(rewriter, value->arguments[i]);
    return copy;
}

/* CafeOBJ copies the unreduced part of a value at each rewrite, which loses sharing and a failed condition's work. */
Tree *rewriter_hand_on(Rewriter *rewriter, Tree *value)
{
    return rewriter->imitating ? copy_unreduced(rewriter, value) : tree_current(value);
}

static bool has_ill_sorted_part(const Rewriter *rewriter, Tree *tree)
{
    for (int i = 0; tree && i < head_of(rewriter, tree)->arity; i++)
        if (has_ill_sorted_part(rewriter, tree->arguments[i]))
            return true;
    return tree && tree_sort(rewriter->specification, tree) & ILL_SORTED;
}

/* In an importing module CafeOBJ moves the equations that have an ill-sorted part in front of the others. */
static bool is_reordered(const Rewriter *rewriter, int head)
{
    int count = 0, moved = 0;
    for (int i = 0; i < rewriter->axiom_count; i++) {
        const Equation *equation = &rewriter->axioms[i];
        if (equation->left->head != head)
            continue;
        count++;
        moved += has_ill_sorted_part(rewriter, equation->right) || has_ill_sorted_part(rewriter, equation->condition);
    }
    return moved && count > 1;
}

bool rewriter_holds(Rewriter *rewriter, const Tree *condition, const Match *match)
{
    if (!condition)
        return true;
    Tree *instance = rewriter_instantiate(rewriter, condition, match);
    rewriter_reduce(rewriter, instance);
    return tree_current(instance)->head == OPERATOR_TRUE;
}

Tree *rewriter_apply(Rewriter *rewriter, const Equation *equation, const Match *match)
{
    rewriter->verdict.rewrites++;
    int head = equation->left->head;
    Tree *right = rewriter_instantiate(rewriter, equation->right, match);
    return rewriter_join(rewriter, head, match->before, rewriter_join(rewriter, head, right, match->after));
}

static Tree *apply_equation(Rewriter *rewriter, const Equation *equation, Tree *tree)
{
    Matches matches;
    find_matches(rewriter, equation, tree, &matches);
    int first = rewriter_choose(rewriter, matches.count);
    for (int i = 0; i < matches.count; i++) {
        Match *match = &matches.items[(first + i) % matches.count];
        for (int k = 0; k < MOST_VARIABLES; k++)
            match->values[k] = match->values[k] ? rewriter_hand_on(rewriter, match->values[k]) : NULL;
        rewriter->verdict.cafeobj_departs |= rewriter->imitating && is_reordered(rewriter, tree->head);
        if (rewriter_holds(rewriter, equation->condition, match))
            return rewriter_apply(rewriter, equation, match);
    }
    return NULL;
}

/* `idem` is the first equation of the module that declares the operator. */
static Tree *apply_idempotence(Rewriter *rewriter, Tree *tree, const Typing *typing)
{
    Tree twice = {.head = OPERATOR_VARIABLE, .sort = typing->arguments[0]};
    Tree left = {.head = tree->head, .arguments = {&twice, &twice}};
    Tree *result = apply_equation(rewriter, &(Equation){.left = &left, .right = &twice}, tree);
    rewriter->verdict.cafeobj_departs |= result && head_of(rewriter, tree)->assoc;
    return result;
}

static Tree *apply_layer(Rewriter *rewriter, Tree *tree, const Typing *typing, Layer layer)
{
    Specification *specification = rewriter->specification;
    Tree *result =
        layer == LAYER_LIBRARY && head_of(rewriter, tree)->idem ? apply_idempotence(rewriter, tree, typing) : NULL;
    for (int i = 0; !result && i < rewriter->axiom_count; i++) {
        const Equation *equation = &rewriter->axioms[i];
        if (equation->layer == layer && equation->left->head == tree->head &&
            (!equation->transition || rewriter->goal->executes) && tree_typing(specification, equation->left) == typing)
            result = apply_equation(rewriter, equation, tree);
    }
    return result;
}

static Tree *apply_declared(Rewriter *rewriter, Tree *tree, const Typing *typing)
{
    Tree *result = NULL;
    /* For a term of a narrower declaration, CafeOBJ tries the wider one's imported equations first. */
    bool swapped = rewriter->imitating && tree_typing(rewriter->specification, tree) != typing;
    for (int layer = rewriter->goal->layer; !result && layer >= 0; layer--)
        result = apply_layer(rewriter, tree, typing, swapped && layer <= LAYER_MODULE ? LAYER_MODULE - layer : layer);
    return result;
}

/* What the tree rewrites to in one step at the top, or NULL. In an imitation of CafeOBJ, `entry` is its declaration
 * before any argument was reduced. */
static Tree *rewrite(Rewriter *rewriter, Tree *tree, const Typing *entry)
{
    const Function *head = head_of(rewriter, tree);
    /* CafeOBJ drops no identity from a term that has an error sort, and turns such a difference into a sum. */
    bool arithmetic = tree->head == OPERATOR_PLUS || tree->head == OPERATOR_MINUS || tree->head == OPERATOR_TIMES;
    rewriter->verdict.cafeobj_departs |=
        rewriter->imitating && (head->identity || arithmetic) && !tree_typing(rewriter->specification, tree);
    if (tree->head < OPERATOR_FIRST_FREE)
        return apply_built_in(rewriter, tree);
    Tree *result = drop_identity(rewriter, tree);
    /* CafeOBJ tries the equations of the declaration that a term started with before it looks for a narrower one. */
    if (!result && entry)
        result = apply_declared(rewriter, tree, entry);
    for (int i = head->typing_count; !result && i-- > 0;)
        result = apply_declared(rewriter, tree, &head->typings[i]);
    return result;
}

Tree *rewriter_settle(Rewriter *rewriter, Tree *tree)
{
    if (tree->reduced)
        return tree;
    for (int i = 0; i < head_of(rewriter, tree)->arity; i++)
        rewriter_build(rewriter, tree->arguments[i]);
    tree->built = false;
    tree->sort = tree_sort(rewriter->specification, tree);
    tree->built = tree->reduced = true;
    return tree;
}

void rewriter_build(Rewriter *rewriter, Tree *tree)
{
    tree = tree_current(tree);
    if (tree->built)
        return;
    const Function *head = head_of(rewriter, tree);
    for (int i = 0; i < head->arity; i++)
        rewriter_build(rewriter, tree->arguments[i]);
    tree->sort = tree_sort(rewriter->specification, tree);
    tree->built = true;

    /* With no equation to try and no argument left to reduce, it is reduced already. */
    const Habits *habits = &rewriter->habits[tree->head];
    tree->reduced = habits->inert && !rewriter->imitating;
    for (int i = 0; i < habits->wide.count; i++)
        if (habits->wide.steps[i] > 0)
            tree->reduced &= tree_current(tree->arguments[habits->wide.steps[i] - 1])->reduced;
}

/* A right side's lazy arguments are built once the others are reduced. Branches are not built unless they are stuck. */
static void build_arguments(Rewriter *rewriter, Tree *tree)
{
    for (int i = 0; tree->head >= OPERATOR_FIRST_FREE && i < head_of(rewriter, tree)->arity; i++)
        rewriter_build(rewriter, tree->arguments[i]);
}

/* Follows the strategy up to the first rewrite at the top, or to its end. */
static void advance(Rewriter *rewriter, Tree *tree)
{
    const Habits *habits = &rewriter->habits[tree->head];
    if (habits->varies)
        build_arguments(rewriter, tree);
    const Steps *strategy = strategy_for(rewriter, tree);
    const Typing *entry = rewriter->imitating ? tree_typing(rewriter->specification, tree) : NULL;
    for (int i = 0; i < strategy->count && !tree->replacement; i++) {
        int step = strategy->steps[i];
        if (step > 0) {
            rewriter_reduce(rewriter, tree->arguments[step - 1]);
        } else if (step < 0) {
            tree->granted |= 1U << (-step - 1);
            tree_current(tree->arguments[-step - 1])->marked = true;
        } else if (!habits->inert) {
            build_arguments(rewriter, tree);
            tree->replacement = rewrite(rewriter, tree, entry);
            rewriter->steps += tree->replacement != NULL;
        }
    }
    bound_size(rewriter, tree, &(int){0});
    /* CafeOBJ reduces a term again at each visit unless its list ends with a try. */
    if (!tree->replacement && (!rewriter->imitating || !strategy->steps[strategy->count - 1]))
        rewriter_settle(rewriter, tree);
}

void rewriter_reduce(Rewriter *rewriter, Tree *tree)
{
    rewriter_spend(rewriter, ++rewriter->depth < MOST_DEPTH);
    for (tree = tree_current(tree); !tree->reduced; tree = tree_current(tree)) {
        advance(rewriter, tree);
        rewriter_spend(rewriter, true);
        if (!tree->replacement)
            break;
    }
    rewriter->depth--;
}
