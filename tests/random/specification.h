/* A small specification as plain data: what the generator makes and the naive rewriter runs.
 *
 * It shares no code with the engine, so that the two cannot share a mistake.
 * Invariant: any two sorts of one kind have a least upper bound, and an operator's declarations form a chain. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_SORTS = 12,
    MOST_ARGUMENTS = 3,
    MOST_TYPINGS = 3,
    MOST_STEPS = 8,
    MOST_VARIABLES = 28,
    MOST_OPERATORS = 96,
    MOST_EQUATIONS = 112,
    MOST_GOALS = 160,
    MOST_TREES = 1 << 16
};

/* The user's sorts form one tree under TOP_SORT, and perhaps another under OTHER_SORT. */
enum {
    TRUTH_SORT,
    ZERO_SORT,
    POSITIVE_SORT,
    NATURAL_SORT,
    NONZERO_SORT,
    INTEGER_SORT,
    TOP_SORT,
    OTHER_SORT,
    ANY_SORT = MOST_SORTS, /* an argument that takes every term */
    ILL_SORTED = 64        /* added to the top sort of a kind */
};

typedef enum {
    OPERATOR_VARIABLE,
    OPERATOR_NUMERAL,
    OPERATOR_FALSE,
    OPERATOR_TRUE,
    OPERATOR_IF,
    OPERATOR_HAS_SORT,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_SURELY_EQUAL,

    OPERATOR_NOT,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_IMPLIES,
    OPERATOR_IFF,
    OPERATOR_AND_ALSO,
    OPERATOR_OR_ELSE,

    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_DIVIDES,

    OPERATOR_SUCCESSOR,
    OPERATOR_PREDECESSOR,
    OPERATOR_NEGATE,
    OPERATOR_PLUS,
    OPERATOR_MINUS,
    OPERATOR_TIMES,
    OPERATOR_QUOTIENT,
    OPERATOR_REMAINDER,
    OPERATOR_DISTANCE,

    OPERATOR_FIRST_FREE
} BuiltIn;

/* Where something is declared. Each layer sees those before it, and its equations come before theirs. */
typedef enum { LAYER_LIBRARY, LAYER_MODULE, LAYER_PASSAGE, LAYER_LATE_PASSAGE, LAYER_NOWHERE } Layer;

typedef struct Tree {
    int head;    /* an operator's number */
    int sort;    /* of a variable, or of a tree that is built */
    long number; /* of a numeral, which variable it is, or the sort that `:is` asks for */
    struct Tree *arguments[MOST_ARGUMENTS];

    /* The rest is for rewriting. */
    struct Tree *replacement;
    bool built; /* its sort is fixed, whatever becomes of its arguments */
    bool reduced;
    bool marked;      /* a step `-n` was done on this tree, wherever it stood then */
    unsigned granted; /* a bit for each argument whose step `-n` is done */
} Tree;

typedef struct {
    int arguments[MOST_ARGUMENTS], result;
} Typing;

typedef struct {
    char name[16];
    int arity;
    Typing typings[MOST_TYPINGS]; /* the widest first */
    int typing_count;
    int steps[MOST_STEPS], step_count; /* as written; none for the default */
    int identity;                      /* a constant's number, or 0 */
    bool matches_identity;             /* id: and not idr: */
    bool assoc, comm, idem, memo;
    bool parallel; /* the first two steps are a group */
    bool mixfix;   /* it stands before its one argument, or between its two */
    bool loops;    /* it counts down its first argument */
    Layer layer;
} Function;

typedef struct {
    Tree *left, *right, *condition; /* the last may be NULL */
    Layer layer;
    bool transition;
} Equation;

/* `TERM =(wanted,depth)=>arrow target suchThat condition`. A bound of 0 stands for `*`. */
typedef struct {
    char arrow; /* `*`, `+` or `!`; 0 if the goal is no search */
    int wanted, depth;
    Tree *target, *condition; /* the last may be NULL */
} SearchGoal;

typedef struct {
    Tree *term;
    Layer layer;
    bool executes; /* `exec` and not `red` */
    SearchGoal search;
} Goal;

typedef struct {
    uint64_t seed;
    int number_sort; /* NATURAL_SORT with NAT, INTEGER_SORT with INT, else 0 */
    bool searches;   /* it imports RWL */
    /* By sort: a bit for each sort at or above it, with none if there is no such sort; and the top of its kind. */
    unsigned uppers[MOST_SORTS];
    int kinds[MOST_SORTS];
    Function operators[MOST_OPERATORS];
    Equation equations[MOST_EQUATIONS];
    Goal goals[MOST_GOALS];
    int operator_count, equation_count, goal_count, tree_count;
    Tree trees[MOST_TREES];
} Specification;

/* In standard.c. With TOP_SORT, and the sorts and operators of the standard modules. The caller frees it. */
Specification *specification_new(uint64_t seed, int number_sort);

/* The first of a kind is its own parent. */
void sort_add(Specification *specification, int sort, int parent);
bool sort_within(const Specification *specification, int lower, int upper);

/* Arguments are left NULL. */
Tree *tree_new(Specification *specification, int head);
Tree *tree_of(Specification *specification, int head, Tree *first, Tree *second);
Tree *tree_of_number(Specification *specification, long number);

static inline Tree *tree_current(Tree *tree)
{
    while (tree->replacement)
        tree = tree->replacement;
    return tree;
}

/* The narrowest declaration that takes the arguments as they stand, or NULL. */
const Typing *tree_typing(const Specification *specification, Tree *tree);
int tree_sort(const Specification *specification, Tree *tree);
