/* What the two halves of the naive rewriter share: reduction and matching call each other. */
#pragma once
#include "tests/random/naive.h"

#include <setjmp.h>

enum { MOST_CHOICES = 32, MOST_MATCHES = 32 };

typedef struct {
    Specification *specification;
    Layer layer;
    Verdict verdict;
    long fuel;
    long steps; /* by equations, built-in operators and identities alike */
    int depth;
    jmp_buf give_up;
    bool imitating;   /* make CafeOBJ's known departures, to learn whether they show */
    bool remembering; /* treat each call of a memo operator as a hit, which leaves its arguments alone */
    bool guessing;    /* try both truth values for a test that is not modelled, to learn whether the goal ends */
    bool peeking;     /* in a match, take whatever would be reduced on demand to fit */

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

/* Gives up unless `within_bounds` holds and fuel is left. */
void rewriter_spend(Rewriter *rewriter, bool within_bounds);
/* An application of a binary operator; if either side is NULL, the other. */
Tree *rewriter_join(Rewriter *rewriter, int head, Tree *left, Tree *right);
void rewriter_reduce(Rewriter *rewriter, Tree *tree);
bool is_identity_of(const Rewriter *rewriter, int head, const Tree *tree);
/* The other argument if one is the identity, else NULL. */
Tree *drop_identity(const Rewriter *rewriter, Tree *tree);

/* Modulo assoc, comm and identities. */
bool trees_equal(Rewriter *rewriter, Tree *left, Tree *right);
/* Every distinct way in which a left side matches the subject or, under assoc, a part of it. */
void find_matches(Rewriter *rewriter, Tree *left, Tree *subject, Matches *matches);
