/* The naive rewriter: CafeOBJ's semantics, written down as plainly as it can be, as an oracle for the engine.
 *
 * Where an equation matches in several ways, it tries every choice in turn. */
#pragma once
#include "tests/random/specification.h"

typedef struct {
    char *answer;         /* canonical, and the caller's to free; NULL if the goal is of no use as a test */
    bool free_choice;     /* another choice of match gives another answer */
    bool unmodelled;      /* a connective or arithmetic was stuck, and its canonical form is not modelled here */
    bool cafeobj_departs; /* it met a case in which CafeOBJ is known to differ */
    int rewrites;
} Verdict;

/* A goal is of no use if it does not end soon, or if its answer depends on the order of matching, or on what
 * a memo table happens to hold. */
Verdict naive_reduce(Specification *specification, Goal goal);
/* Whether some choice of matches gives this canonical answer. */
bool naive_allows(Specification *specification, Goal goal, const char *answer);
