/* The naive rewriter: CafeOBJ's semantics, written down as plainly as it can be, as an oracle for the engine.
 *
 * Where an equation matches in several ways, it tries every choice in turn. */
#pragma once
#include "tests/random/specification.h"

typedef struct {
    char *answer;        /* canonical, and the caller's to free; NULL if it ran out of steps or space */
    bool free_choice;    /* another choice of match gives another answer */
    bool unmodelled;     /* a connective or arithmetic was stuck, and its canonical form is not modelled here */
    bool cafeobj_faulty; /* it met a case in which CafeOBJ is known to be wrong */
    int rewrites;
} Verdict;

Verdict naive_reduce(Specification *specification, Goal goal);
/* Whether some choice of matches gives this canonical answer. */
bool naive_allows(Specification *specification, Goal goal, const char *answer);
