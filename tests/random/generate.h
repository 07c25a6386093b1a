/* The generator: a small random specification, with goals, from a seed.
 *
 * Invariant: the naive rewriter finishes every goal, whichever matches it chooses. */
#pragma once
#include "tests/random/specification.h"

/* Each seed uses only some of the features that are allowed, so that one does not hide another: an optimised plan is
 * boldest where it meets the fewest. */
typedef enum {
    FEATURE_SUBSORTS = 1 << 0,
    FEATURE_KINDS = 1 << 1, /* a second kind of the user's, and operators of one name on different kinds */
    FEATURE_ERROR_SORTS = 1 << 2,
    FEATURE_RISING_SORTS = 1 << 3, /* a right side of a higher sort than its left side */
    FEATURE_OVERLOADING = 1 << 4,
    FEATURE_STRATEGIES = 1 << 5,
    FEATURE_ON_DEMAND = 1 << 6,
    FEATURE_FREEZING = 1 << 7, /* constructors that leave arguments unreduced */
    FEATURE_SHARING = 1 << 8,  /* right sides that use one variable many times */
    FEATURE_CONDITIONS = 1 << 9,
    FEATURE_CONNECTIVES = 1 << 10,
    FEATURE_COMPARISONS = 1 << 11, /* `==` and its like on terms that are nearly the same, and `:is` */
    FEATURE_NUMBERS = 1 << 12,
    FEATURE_SYMBOLS = 1 << 13, /* numbers and truth values that are constants with no equation */
    FEATURE_THEORIES = 1 << 14,
    FEATURE_PASSAGES = 1 << 15,
    FEATURE_MEMO = 1 << 16,
    FEATURE_TRANSITIONS = 1 << 17,
    FEATURE_DIVERGENCE = 1 << 18, /* a constant with no normal form, where nothing should reduce it */
    FEATURE_LOOPS = 1 << 19,      /* operators that recurse on a counter, and so do some work */
    FEATURE_GROUPS = 1 << 20,     /* parallel groups, which CafeOBJ does not read */
} Feature;

enum { FEATURE_COUNT = 21, FEATURE_ALL = (1 << FEATURE_COUNT) - 1 };

enum { USUAL_GOALS = 24 };

/* It has at most `goal_count` goals. The caller frees it. */
Specification *generate(uint64_t seed, unsigned allowed_features, int goal_count);
