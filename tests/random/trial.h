/* A trial: one specification in every tier, against the naive rewriter and against one another. */
#pragma once
#include "tests/random/specification.h"

#include <stdio.h>

/* In each count of goals, a goal stands once, however many tiers ran it. */
typedef struct {
    uint64_t goals, agreed; /* the second had no finding */
    uint64_t judged;        /* the naive rewriter allowed the answer */
    uint64_t searches, executions;
    uint64_t native; /* it agreed, and did some rewrites under a plan that was wholly in native code */
    uint64_t forks, restarts;
    const char *first_finding; /* the name of the check that failed first, or NULL */
} Tally;

/* Writes each finding to `report`. */
Tally run_trial(Specification *specification, bool native, FILE *report);
