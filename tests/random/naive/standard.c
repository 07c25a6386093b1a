/* What the operators of BOOL, NAT and INT do, on values and on terms that are stuck. */
#include "tests/random/naive/rewriter.h"

#include <stdlib.h>

enum { MOST_ATOMS = 6 };

static Tree *truth(Rewriter *rewriter, bool value)
{
    return tree_new(rewriter->specification, value ? OPERATOR_TRUE : OPERATOR_FALSE);
}

static Tree *numeral(Rewriter *rewriter, long value)
{
    /* The product of two such numbers still fits. */
    rewriter_spend(rewriter, labs(value) < 1L << 31);
    return rewriter_settle(rewriter, tree_of_number(rewriter->specification, value));
}

static bool has_sort(const Rewriter *rewriter, Tree *tree, int sort)
{
    return sort_within(rewriter->specification, tree_sort(rewriter->specification, tree), sort);
}

/* A longer sum or product that needs no more reduction. `whole` may be NULL. */
static Tree *extend(Rewriter *rewriter, int head, Tree *whole, Tree *element)
{
    return rewriter_settle(rewriter, rewriter_join(rewriter, head, element, whole));
}

/* Connectives. The normal form is an `xor` of `and` terms, and is read off the formula's truth table. */

typedef struct {
    Rewriter *rewriter;
    Tree *atoms[MOST_ATOMS];
    int count;
} Atoms;

/* A bit for each row of the table. Atom n is true in the rows whose number has bit n. */
static uint64_t column_of_atom(Atoms *atoms, Tree *atom)
{
    int index = 0;
    while (index < atoms->count && !trees_equal(atoms->rewriter, atoms->atoms[index], atom))
        index++;
    if (index == atoms->count) {
        rewriter_spend(atoms->rewriter, atoms->count < MOST_ATOMS);
        atoms->atoms[atoms->count++] = atom;
    }
    uint64_t column = 0;
    for (unsigned row = 0; row < 1U << MOST_ATOMS; row++)
        column |= (uint64_t)(row >> index & 1) << row;
    return column;
}

static uint64_t column_of(Atoms *atoms, Tree *formula)
{
    formula = tree_current(formula);
    if (formula->head == OPERATOR_FALSE || formula->head == OPERATOR_TRUE)
        return formula->head == OPERATOR_TRUE ? UINT64_MAX : 0;
    if (formula->head < OPERATOR_NOT || formula->head > OPERATOR_IFF)
        return column_of_atom(atoms, formula);
    uint64_t left = column_of(atoms, formula->arguments[0]);
    uint64_t right = formula->head == OPERATOR_NOT ? 0 : column_of(atoms, formula->arguments[1]);
    switch (formula->head) {
    case OPERATOR_NOT: return ~left;
    case OPERATOR_AND: return left & right;
    case OPERATOR_OR: return left | right;
    case OPERATOR_XOR: return left ^ right;
    case OPERATOR_IMPLIES: return ~left | right;
    default: return ~(left ^ right);
    }
}

/* The first row that is still true names a product, which accounts for all the rows that have its atoms. */
static Tree *normal_formula(Rewriter *rewriter, Tree *formula)
{
    Atoms atoms = {.rewriter = rewriter};
    uint64_t column = column_of(&atoms, formula);
    Tree *sum = NULL;
    for (unsigned row = 0; column; row++) {
        if (!(column >> row & 1))
            continue;
        Tree *product = NULL;
        for (int i = 0; i < atoms.count; i++)
            if (row >> i & 1)
                product = extend(rewriter, OPERATOR_AND, product, atoms.atoms[i]);
        product = product ? product : rewriter_settle(rewriter, truth(rewriter, true));
        column ^= column_of(&atoms, product);
        sum = extend(rewriter, OPERATOR_XOR, sum, product);
    }
    return sum ? sum : truth(rewriter, false);
}

/* `and-also` and `or-else`. The right side may be unreduced. */
static Tree *connect_lazily(Rewriter *rewriter, int head, Tree *left, Tree *right)
{
    int neutral = head == OPERATOR_AND_ALSO ? OPERATOR_TRUE : OPERATOR_FALSE;
    int decisive = head == OPERATOR_AND_ALSO ? OPERATOR_FALSE : OPERATOR_TRUE;
    if (left->head == neutral)
        return rewriter_hand_on(rewriter, right);
    if (left->head == decisive)
        return left;
    if (!has_sort(rewriter, left, TRUTH_SORT))
        return NULL;
    if (right->head == decisive)
        return right;
    return right->head == neutral || (head == OPERATOR_AND_ALSO && trees_equal(rewriter, left, right)) ? left : NULL;
}

/* Numbers */

/* A sum or a product keeps its other elements, and one numeral for all its numerals. */
static Tree *fold_numerals(Rewriter *rewriter, Tree *tree)
{
    Elements elements = elements_of(rewriter, tree->head, tree);
    long identity = tree->head == OPERATOR_TIMES, total = identity;
    Tree *rest = NULL;
    for (int i = 0; i < elements.count; i++) {
        Tree *element = elements.items[i];
        if (element->head != OPERATOR_NUMERAL)
            rest = extend(rewriter, tree->head, rest, element);
        else
            total = tree->head == OPERATOR_TIMES ? total * element->number : total + element->number;
    }
    return rest && total == identity ? rest : extend(rewriter, tree->head, rest, numeral(rewriter, total));
}

static Tree *calculate(Rewriter *rewriter, int head, long left, long right)
{
    switch (head) {
    case OPERATOR_LESS: return truth(rewriter, left < right);
    case OPERATOR_AT_MOST: return truth(rewriter, left <= right);
    case OPERATOR_GREATER: return truth(rewriter, left > right);
    case OPERATOR_AT_LEAST: return truth(rewriter, left >= right);
    case OPERATOR_DIVIDES: return truth(rewriter, right % left == 0);
    case OPERATOR_SUCCESSOR: return numeral(rewriter, left + 1);
    case OPERATOR_PREDECESSOR: return numeral(rewriter, left - 1);
    case OPERATOR_NEGATE: return numeral(rewriter, -left);
    case OPERATOR_MINUS: return numeral(rewriter, left - right);
    case OPERATOR_QUOTIENT: return numeral(rewriter, left / right);
    case OPERATOR_REMAINDER: return numeral(rewriter, left % right);
    default: return numeral(rewriter, labs(left - right));
    }
}

/* What sorts tell of `small < large`, or with `negated` of its opposite. */
static Tree *compare_with_zero(Rewriter *rewriter, Tree *small, Tree *large, bool negated)
{
    if (small->head == OPERATOR_NUMERAL && !small->number && has_sort(rewriter, large, POSITIVE_SORT))
        return truth(rewriter, !negated);
    if (large->head == OPERATOR_NUMERAL && !large->number && has_sort(rewriter, small, NATURAL_SORT))
        return truth(rewriter, negated);
    return NULL;
}

/* The equations of NAT and INT, for a well-sorted term with an argument that is no numeral. */
static Tree *simplify(Rewriter *rewriter, int head, Tree *left, Tree *right)
{
    Specification *specification = rewriter->specification;
    if (head == OPERATOR_LESS || head == OPERATOR_AT_LEAST)
        return compare_with_zero(rewriter, left, right, head == OPERATOR_AT_LEAST);
    if (head == OPERATOR_GREATER || head == OPERATOR_AT_MOST)
        return compare_with_zero(rewriter, right, left, head == OPERATOR_AT_MOST);
    if (head == OPERATOR_SUCCESSOR && specification->number_sort == INTEGER_SORT)
        return tree_of(specification, OPERATOR_PLUS, numeral(rewriter, 1), left);
    if (head == OPERATOR_MINUS)
        return tree_of(specification, OPERATOR_PLUS, left, tree_of(specification, OPERATOR_NEGATE, right, NULL));
    return NULL;
}

static Tree *surely_equal(Rewriter *rewriter, Tree *left, Tree *right)
{
    if (trees_equal(rewriter, left, right))
        return truth(rewriter, true);
    bool opposite = (left->head == OPERATOR_TRUE && right->head == OPERATOR_FALSE) ||
                    (left->head == OPERATOR_FALSE && right->head == OPERATOR_TRUE);
    return opposite ? truth(rewriter, false) : NULL;
}

Tree *apply_built_in(Rewriter *rewriter, Tree *tree)
{
    Tree *left = tree_current(tree->arguments[0]);
    Tree *right = tree_current(tree->arguments[head_of(rewriter, tree)->arity > 1]);
    switch (tree->head) {
    case OPERATOR_IF:
        if (left->head != OPERATOR_TRUE && left->head != OPERATOR_FALSE)
            return NULL;
        return rewriter_hand_on(rewriter, tree->arguments[left->head == OPERATOR_TRUE ? 1 : 2]);
    case OPERATOR_HAS_SORT: return truth(rewriter, has_sort(rewriter, left, (int)tree->number));
    case OPERATOR_EQUAL: return truth(rewriter, trees_equal(rewriter, left, right));
    case OPERATOR_UNEQUAL: return truth(rewriter, !trees_equal(rewriter, left, right));
    case OPERATOR_SURELY_EQUAL: return surely_equal(rewriter, left, right);
    case OPERATOR_AND_ALSO:
    case OPERATOR_OR_ELSE: return connect_lazily(rewriter, tree->head, left, right);
    case OPERATOR_PLUS:
    case OPERATOR_TIMES: return fold_numerals(rewriter, tree);
    default: break;
    }
    if (!tree_typing(rewriter->specification, tree))
        return NULL;
    if (tree->head <= OPERATOR_IFF)
        return normal_formula(rewriter, tree);
    if (left->head == OPERATOR_NUMERAL && right->head == OPERATOR_NUMERAL)
        return calculate(rewriter, tree->head, left->number, right->number);
    return simplify(rewriter, tree->head, left, right);
}
