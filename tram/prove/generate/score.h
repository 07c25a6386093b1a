/* Scores: the cases of a proof, written as passages that CafeOBJ can run. */
#pragma once
#include "tram/prove/generate/obligation.h"
#include "tram/prove/generate/solve.h"

typedef struct {
    const Problem *problem;
    const Request *request;
    const char *heading;
    Patterns constants;
    size_t own_constants; /* the first so many are the claim's, and the others only name what is known to exist */
} Score;

void write_score(Text *text, const Score *score, const Analysis *analysis);
/* Each with its assumptions, what its goal comes to, and the lemma that would close it. */
void write_open_cases(Text *text, const Score *score, const Analysis *analysis);
