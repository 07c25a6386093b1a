/* Search by brute force: a list of states, one depth after another, and every transition at every place in each. */
#include "tests/random/canonical.h"
#include "tests/random/naive/rewriter.h"
#include "tests/random/print.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SUSPENSIONS = 100, MOST_PLACE_DEPTH = 24 };

static void add(Rewriter *rewriter, States *states, Tree *tree)
{
    rewriter_spend(rewriter, states->count < MOST_STATES);
    states->items[states->count++] = tree;
}

typedef struct {
    Tree *originals[MOST_SUSPENSIONS], *copies[MOST_SUSPENSIONS];
    int count;
} Copies;

/* Nothing that is done to the copy changes the tree. What the tree shares, the copy shares too. */
static Tree *private_copy(Rewriter *rewriter, Copies *copies, Tree *tree)
{
    tree = tree_current(tree);
    for (int i = 0; !tree->reduced && i < copies->count; i++)
        if (copies->originals[i] == tree)
            return copies->copies[i];
    Tree copy = *tree;
    bool same = tree->reduced;
    for (int i = 0; i < head_of(rewriter, tree)->arity; i++) {
        copy.arguments[i] = private_copy(rewriter, copies, tree->arguments[i]);
        same &= copy.arguments[i] == tree_current(tree->arguments[i]);
    }
    if (same)
        return tree;
    rewriter_spend(rewriter, copies->count < MOST_SUSPENSIONS);
    Tree *result = tree_new(rewriter->specification, tree->head);
    *result = copy;
    copies->originals[copies->count] = tree;
    return copies->copies[copies->count++] = result;
}

static Tree *copy_of_state(Rewriter *rewriter, Tree *state)
{
    Copies copies;
    copies.count = 0;
    return private_copy(rewriter, &copies, state);
}

/* The places just below the top. Under assoc they are the elements. */
static Elements parts_of(Rewriter *rewriter, Tree *tree)
{
    if (head_of(rewriter, tree)->assoc && tree->reduced)
        return elements_of(rewriter, tree->head, tree);
    Elements parts = {.count = head_of(rewriter, tree)->arity};
    for (int i = 0; i < parts.count; i++)
        parts.items[i] = tree_current(tree->arguments[i]);
    return parts;
}

/* The elements from `first` up to `end`, joined to `rest`. */
static Tree *join_elements(Rewriter *rewriter, int head, const Elements *elements, int first, int end, Tree *rest)
{
    while (end-- > first)
        rest = rewriter_join(rewriter, head, elements->items[end], rest);
    return rest;
}

/* A new tree, in which `part` stands for the element at `index`. */
static Tree *replace(Rewriter *rewriter, const Tree *tree, const Elements *elements, int index, Tree *part)
{
    const Function *head = head_of(rewriter, tree);
    if (!head->assoc || !tree->reduced) {
        Tree *copy = tree_new(rewriter->specification, tree->head);
        copy->number = tree->number;
        for (int i = 0; i < head->arity; i++)
            copy->arguments[i] = i == index ? part : elements->items[i];
        return copy;
    }
    Tree *after = join_elements(rewriter, tree->head, elements, index + 1, elements->count, NULL);
    if (head->comm)
        return rewriter_join(rewriter, tree->head, part,
                             join_elements(rewriter, tree->head, elements, 0, index, after));
    return rewriter_join(rewriter, tree->head, join_elements(rewriter, tree->head, elements, 0, index, NULL),
                         rewriter_join(rewriter, tree->head, part, after));
}

/* One way to use a transition: at a place, with one of its matches there. */
typedef struct {
    int path[MOST_PLACE_DEPTH], length;
    const Equation *rule;
    int match, match_count; /* the count is known once the first has been tried */
} Move;

/* What the move makes of a tree that lies `depth` steps along its path, not yet reduced; or NULL. */
static Tree *make_move(Rewriter *rewriter, Move *move, Tree *tree, int depth)
{
    if (depth < move->length) {
        Elements parts = parts_of(rewriter, tree);
        Tree *part = make_move(rewriter, move, parts.items[move->path[depth]], depth + 1);
        return part ? replace(rewriter, tree, &parts, move->path[depth], part) : NULL;
    }
    Matches matches;
    /* A search looks at a term whose strategy is over, or not begun, so every step `-n` counts. */
    tree->granted = demanded_arguments(head_of(rewriter, tree));
    find_matches(rewriter, move->rule, tree, &matches);
    move->match_count = matches.count;
    const Match *match = &matches.items[move->match];
    if (move->match >= matches.count || !rewriter_holds(rewriter, move->rule->condition, match))
        return NULL;
    return rewriter_apply(rewriter, move->rule, match);
}

/* By every move at or below `tree`, to which the move's path leads in the state. */
static void add_successors(Rewriter *rewriter, Tree *state, Tree *tree, Move move, States *successors)
{
    for (int i = 0; i < rewriter->axiom_count; i++) {
        move.rule = &rewriter->axioms[i];
        if (!move.rule->transition || move.rule->left->head != tree->head)
            continue;
        for (move.match = 0, move.match_count = 1; move.match < move.match_count; move.match++) {
            Tree *successor = make_move(rewriter, &move, copy_of_state(rewriter, state), 0);
            if (successor)
                add(rewriter, successors, successor);
        }
    }
    rewriter_spend(rewriter, ++move.length < MOST_PLACE_DEPTH);
    Elements parts = parts_of(rewriter, tree);
    for (int i = 0; i < parts.count; i++) {
        move.path[move.length - 1] = i;
        add_successors(rewriter, state, parts.items[i], move, successors);
    }
}

static char *spelling_of(const Rewriter *rewriter, Tree *tree)
{
    char *answer = answer_text(rewriter->specification, tree), *spelling = canonical_outcome(&answer, 1);
    free(answer);
    return spelling;
}

static bool look_alike(const Rewriter *rewriter, Tree *one, Tree *other)
{
    char *first = spelling_of(rewriter, one), *second = spelling_of(rewriter, other);
    bool alike = strcmp(first, second) == 0;
    free(first);
    free(second);
    return alike;
}

/* Equal states may differ in where an unreduced part has an identity. Which is met first is a free choice. */
static void enter(Rewriter *rewriter, States *states, Tree *tree)
{
    for (int i = 0; i < states->count; i++) {
        if (!trees_equal(rewriter, states->items[i], tree))
            continue;
        if (!look_alike(rewriter, states->items[i], tree) && rewriter_choose(rewriter, 2))
            states->items[i] = tree;
        return;
    }
    add(rewriter, states, tree);
}

static bool is_solution(Rewriter *rewriter, Tree *state)
{
    const SearchGoal *search = &rewriter->goal->search;
    Matches matches;
    find_instances(rewriter, search->target, copy_of_state(rewriter, state), &matches);
    /* The engine may try the matches in any order, so the condition has to end for each. */
    bool found = false;
    for (int i = 0; i < matches.count; i++)
        found |= rewriter_holds(rewriter, search->condition, &matches.items[i]);
    return found;
}

/* Returns whether the state has a successor. With `states` NULL, they are not entered. */
static bool expand(Rewriter *rewriter, Tree *state, States *states)
{
    States successors = {0};
    add_successors(rewriter, state, state, (Move){0}, &successors);
    for (int i = 0; i < successors.count; i++) {
        rewriter_build(rewriter, successors.items[i]);
        rewriter_reduce(rewriter, successors.items[i]);
        if (states)
            enter(rewriter, states, tree_current(successors.items[i]));
    }
    return successors.count;
}

States search_from(Rewriter *rewriter, Tree *start)
{
    const SearchGoal *search = &rewriter->goal->search;
    States states = {0}, solutions = {0};
    enter(rewriter, &states, tree_current(start));
    for (int depth = 0, first = 0; first < states.count; depth++) {
        int end = states.count;
        bool last = search->depth && depth == search->depth;
        for (int i = first; i < end; i++) {
            Tree *state = states.items[i];
            /* As in CafeOBJ, the first state is no solution of `=>+`, even if a cycle comes back to it. */
            bool eligible = search->arrow == '!' ? !expand(rewriter, state, last ? NULL : &states)
                                                 : search->arrow == '*' || depth > 0;
            /* CafeOBJ never finds that the first state is final. */
            eligible &= !(rewriter->imitating && search->arrow == '!' && depth == 0);
            if (eligible && is_solution(rewriter, state))
                add(rewriter, &solutions, state);
        }
        if (last || (search->wanted && solutions.count >= search->wanted))
            break;
        for (int i = first; search->arrow != '!' && i < end; i++)
            expand(rewriter, states.items[i], &states);
        first = end;
    }
    return solutions;
}
