/* The generator: a small random specification, with goals, from a seed.
 *
 * Invariant: the naive rewriter finishes every goal, whichever matches it chooses. */
#pragma once
#include "tests/random/specification.h"

/* Each seed uses only some of the features that are allowed, so that one does not hide another. */
typedef enum {
    FEATURE_SUBSORTS = 1 << 0,
    FEATURE_ERROR_SORTS = 1 << 1,
    FEATURE_OVERLOADING = 1 << 2,
    FEATURE_STRATEGIES = 1 << 3,
    FEATURE_ON_DEMAND = 1 << 4,
    FEATURE_CONDITIONS = 1 << 5,
    FEATURE_CONNECTIVES = 1 << 6,
    FEATURE_NUMBERS = 1 << 7,
    FEATURE_THEORIES = 1 << 8,
    FEATURE_PASSAGES = 1 << 9,
    FEATURE_MEMO = 1 << 10,
    FEATURE_DIVERGENCE = 1 << 11, /* a constant with no normal form, where nothing should reduce it */
    FEATURE_LOOPS = 1 << 12,      /* operators that recurse on a counter, and so do some work */
    FEATURE_GROUPS = 1 << 13,     /* parallel groups, which CafeOBJ does not read */
    FEATURE_ALL = (1 << 14) - 1
} Feature;

/* The caller frees it. */
Specification *generate(uint64_t seed, unsigned allowed_features);
