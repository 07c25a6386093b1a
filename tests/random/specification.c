#include "tests/random/specification.h"

#include <stdlib.h>

void sort_add(Specification *specification, int sort, int parent)
{
    specification->uppers[sort] |= 1U << sort | specification->uppers[parent];
    specification->kinds[sort] = sort == parent ? sort : specification->kinds[parent];
}

static int error_sort(const Specification *specification, int sort)
{
    return specification->kinds[sort & ~ILL_SORTED] | ILL_SORTED;
}

bool sort_within(const Specification *specification, int lower, int upper)
{
    if (upper == ANY_SORT)
        return true;
    if ((lower | upper) & ILL_SORTED)
        return error_sort(specification, lower) == upper;
    return specification->uppers[lower] >> upper & 1;
}

Tree *tree_new(Specification *specification, int head)
{
    if (specification->tree_count == MOST_TREES)
        abort();
    Tree *tree = &specification->trees[specification->tree_count++];
    *tree = (Tree){.head = head};
    return tree;
}

Tree *tree_of(Specification *specification, int head, Tree *first, Tree *second)
{
    Tree *tree = tree_new(specification, head);
    tree->arguments[0] = first;
    tree->arguments[1] = second;
    return tree;
}

Tree *tree_of_number(Specification *specification, long number)
{
    Tree *tree = tree_new(specification, OPERATOR_NUMERAL);
    tree->number = number;
    return tree;
}

const Typing *tree_typing(const Specification *specification, Tree *tree)
{
    const Function *head = &specification->operators[tree->head];
    int fitting = head->typing_count;
    for (int i = 0; i < head->arity; i++) {
        int sort = tree_sort(specification, tree->arguments[i]);
        while (fitting && !sort_within(specification, sort, head->typings[fitting - 1].arguments[i]))
            fitting--;
    }
    return fitting ? &head->typings[fitting - 1] : NULL;
}

static int sort_of_branches(const Specification *specification, Tree *conditional)
{
    int one = tree_sort(specification, conditional->arguments[1]);
    int other = tree_sort(specification, conditional->arguments[2]);
    if ((one | other | tree_sort(specification, conditional->arguments[0])) & ILL_SORTED)
        return error_sort(specification, one);
    int least = 0;
    while (specification->uppers[least] != (specification->uppers[one] & specification->uppers[other]))
        least++;
    return least;
}

int tree_sort(const Specification *specification, Tree *tree)
{
    tree = tree_current(tree);
    if (tree->built || tree->head == OPERATOR_VARIABLE)
        return tree->sort;
    if (tree->head == OPERATOR_NUMERAL)
        return tree->number > 0 ? POSITIVE_SORT : tree->number < 0 ? NONZERO_SORT : ZERO_SORT;
    if (tree->head == OPERATOR_IF)
        return sort_of_branches(specification, tree);
    const Typing *typing = tree_typing(specification, tree);
    return typing ? typing->result : error_sort(specification, specification->operators[tree->head].typings[0].result);
}
