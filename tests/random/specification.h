/* A small specification as plain data: what the generator makes and the naive rewriter runs.
 *
 * It shares no code with the engine, so that the two cannot share a mistake.
 * Invariant: the user's sorts form one tree under TOP_SORT, so least sorts and least upper bounds exist. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MOST_SORTS = 8,
    MOST_ARGUMENTS = 3,
    MOST_STEPS = 8,
    MOST_VARIABLES = 40,
    MOST_OPERATORS = 48,
    MOST_EQUATIONS = 80,
    MOST_GOALS = 24,
    MOST_TREES = 1 << 16
};

enum { TRUTH_SORT, NUMBER_SORT, TOP_SORT, ILL_SORTED = 64 /* added to the top sort of a kind */ };

typedef enum {
    OPERATOR_VARIABLE,
    OPERATOR_NUMERAL,
    OPERATOR_FALSE,
    OPERATOR_TRUE,
    OPERATOR_IF,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_NOT,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_PLUS,
    OPERATOR_MINUS,
    OPERATOR_LESS,
    OPERATOR_FIRST_FREE
} BuiltIn;

/* Where something is declared. Each layer sees those before it, and its equations come before theirs. */
typedef enum { LAYER_LIBRARY, LAYER_MODULE, LAYER_PASSAGE, LAYER_LATE_PASSAGE } Layer;

typedef struct Tree {
    int head;    /* an operator's number */
    int sort;    /* of a variable */
    long number; /* of a numeral, or which variable it is */
    struct Tree *arguments[MOST_ARGUMENTS];

    /* The rest is for rewriting. */
    struct Tree *replacement;
    bool reduced;
    unsigned granted; /* a bit for each argument whose step `-n` is done */
    bool marked;      /* such a step was done on this tree, wherever it stood then */
} Tree;

typedef struct {
    int arguments[MOST_ARGUMENTS], result;
} Typing;

typedef struct {
    char name[16];
    int arity;
    bool infix, overloaded, memo;
    bool loops; /* it counts down its first argument */
    Typing wide, narrow;
    int steps[MOST_STEPS], step_count; /* as written; none for the default */
    bool parallel;                     /* the first two steps are a group */
    bool assoc, comm, idem;
    int identity;          /* a constant's number, or 0 */
    bool matches_identity; /* id: and not idr: */
    Layer layer;
} Function;

typedef struct {
    Tree *left, *right, *condition; /* the last may be NULL */
    Layer layer;
} Equation;

typedef struct {
    Tree *term;
    Layer layer;
} Goal;

typedef struct {
    uint64_t seed;
    bool numbers;
    int parents[MOST_SORTS], sort_count;
    Function operators[MOST_OPERATORS];
    Equation equations[MOST_EQUATIONS];
    Goal goals[MOST_GOALS];
    int operator_count, equation_count, goal_count;
    Tree trees[MOST_TREES];
    int tree_count;
} Specification;

/* With the built-in operators only. The caller frees it. */
Specification *specification_new(uint64_t seed);
/* Arguments are left NULL. */
Tree *tree_new(Specification *specification, int head);

static inline Tree *tree_current(Tree *tree)
{
    while (tree->replacement)
        tree = tree->replacement;
    return tree;
}

bool sort_within(const Specification *specification, int lower, int upper);
/* The narrowest declaration that takes the arguments as they stand, or NULL. */
const Typing *tree_typing(const Specification *specification, Tree *tree);
int tree_sort(const Specification *specification, Tree *tree);

/* As CafeOBJ prints a result: `(term):Sort`. */
void print_answer(FILE *stream, const Specification *specification, Tree *tree);
/* As a CafeOBJ file, whose goals are reduced in a module named CASE-seed. The caller frees it.
 * If there are `commands`, one for each goal, they stand in place of the reductions. */
char *specification_text(const Specification *specification, char *const *commands);
