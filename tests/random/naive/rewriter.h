/* What the parts of the naive rewriter share: reduction, matching and search call one another. */
#pragma once
#include "tests/random/naive/naive.h"

#include <setjmp.h>
#include <stddef.h>

enum { MOST_CHOICES = 32, MOST_MATCHES = 32, MOST_ELEMENTS = 8, MOST_STATES = 40 };

typedef struct {
    int steps[MOST_STEPS + 1], count;
} Steps;

/* How an operator is reduced, by the axioms that a goal sees. */
typedef struct {
    Steps wide, narrow; /* the strategy of its widest declaration, and of any other */
    Steps unwritten;    /* the widest one's default */
    bool varies;        /* the first two differ */
    bool inert;         /* nothing can happen at its top */
} Habits;

typedef struct {
    Specification *specification;
    const Goal *goal;
    Verdict verdict;
    long fuel;
    long steps; /* by equations, built-in operators and identities alike */
    int depth;
    jmp_buf give_up;
    bool imitating;  /* make CafeOBJ's known departures, to learn whether they show */
    bool as_written; /* in a match, supply no identity and reduce nothing */
    bool peeking;    /* in a match, take whatever would be reduced on demand to fit */
    bool peeked;     /* there was such a place */

    /* The axioms that the goal sees. One for a lone element follows the axiom that implies it. */
    Equation axioms[2 * MOST_EQUATIONS];
    int axiom_count;
    Habits habits[MOST_OPERATORS];

    /* The choices of one run, which counts on from the last run like an odometer. */
    struct {
        int taken, count;
    } choices[MOST_CHOICES];
    int choices_made, choices_planned;
} Rewriter;

typedef struct {
    Tree *values[MOST_VARIABLES];
    Tree *before, *after; /* what a match of a part of an assoc term leaves over, or NULL */
} Match;

typedef struct {
    Match items[MOST_MATCHES];
    int count;
} Matches;

typedef struct {
    Tree *items[MOST_ELEMENTS];
    int count;
} Elements;

typedef struct {
    Tree *items[MOST_STATES];
    int count;
} States;

static inline const Function *head_of(const Rewriter *rewriter, const Tree *tree)
{
    return &rewriter->specification->operators[tree->head];
}

/* In naive/verdict.c. */
/* Gives up unless `within_bounds` holds and fuel is left. */
void rewriter_spend(Rewriter *rewriter, bool within_bounds);
/* One of `count` ways to go on. Later runs take the others. */
int rewriter_choose(Rewriter *rewriter, int count);

/* In naive/strategy.c. */
void find_habits(Rewriter *rewriter);
const Steps *strategy_for(const Rewriter *rewriter, Tree *tree);

/* In naive.c. */
/* An application of a binary operator; if either side is NULL, the other. */
Tree *rewriter_join(Rewriter *rewriter, int head, Tree *left, Tree *right);
/* The value of a variable is shared, and all else is new. A goal has no `match`. */
Tree *rewriter_instantiate(Rewriter *rewriter, const Tree *pattern, const Match *match);
/* A value, as a rewrite passes it on. */
Tree *rewriter_hand_on(Rewriter *rewriter, Tree *value);
/* Fixes the sort of the tree and of its parts, as when it is put aside unreduced. */
void rewriter_build(Rewriter *rewriter, Tree *tree);
/* Marks the tree as reduced, with the sort that its arguments now give it. */
Tree *rewriter_settle(Rewriter *rewriter, Tree *tree);
void rewriter_reduce(Rewriter *rewriter, Tree *tree);
/* A condition that is NULL holds. */
bool rewriter_holds(Rewriter *rewriter, const Tree *condition, const Match *match);
/* The right side, in the place of what the left side matched. */
Tree *rewriter_apply(Rewriter *rewriter, const Equation *equation, const Match *match);

/* In naive/standard.c. What an application of a built-in operator rewrites to, or NULL. */
Tree *apply_built_in(Rewriter *rewriter, Tree *tree);

/* In naive/match.c. */
/* The other argument if one is the identity, else NULL. */
Tree *drop_identity(const Rewriter *rewriter, Tree *tree);
/* The arguments of `head` that make up the tree, through any nesting under assoc. */
Elements elements_of(Rewriter *rewriter, int head, Tree *tree);
/* A bit for each argument that has a step `-n`. */
unsigned demanded_arguments(const Function *head);
/* Modulo assoc, comm and identities. */
bool trees_equal(Rewriter *rewriter, Tree *left, Tree *right);
/* Every distinct way in which an axiom's left side matches the subject or, under assoc, a part of it. */
void find_matches(Rewriter *rewriter, const Equation *equation, Tree *subject, Matches *matches);
/* Every distinct way in which any pattern matches the whole subject. */
void find_instances(Rewriter *rewriter, Tree *pattern, Tree *subject, Matches *matches);
/* Modulo assoc and comm alone, and with nothing reduced. The term's variables stand for themselves. */
bool matches_as_written(Rewriter *rewriter, Tree *pattern, Tree *term);

/* In naive/collapse.c. */
void find_axioms(Rewriter *rewriter);
void drop_looping_matches(Rewriter *rewriter, const Equation *equation, Matches *matches);

/* In naive/search.c. The solutions of the goal's search, up to the end of the depth at which there are enough. */
States search_from(Rewriter *rewriter, Tree *start);
