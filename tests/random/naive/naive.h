/* The naive rewriter: CafeOBJ's semantics, written down as plainly as it can be, as an oracle for the engine.
 *
 * Where an equation matches in several ways, it tries every choice in turn. */
#pragma once
#include "tests/random/specification.h"

typedef struct {
    char *answer;         /* as canonical_outcome has it, and the caller's to free; NULL if the goal is of no use */
    bool free_choice;     /* another choice of match gives another answer */
    bool stale_sort;      /* the result has kept a sort that the same term would not get if it were built now */
    bool cafeobj_departs; /* it met a case in which CafeOBJ is known to differ */
    int rewrites;         /* by the specification's own axioms */
} Verdict;

/* A goal is of no use if it does not end soon, or if what is reduced on demand depends on the order of matching. */
Verdict naive_reduce(Specification *specification, const Goal *goal);
/* Whether some choice of matches gives this canonical outcome. */
bool naive_allows(Specification *specification, const Goal *goal, const char *outcome);
/* Whether CafeOBJ's known departures could change the goal's verdict. */
bool naive_excuses_cafeobj(Specification *specification, const Goal *goal, Verdict verdict);
