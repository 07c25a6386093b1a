/* OBJ3's `start` and `apply`: a term that its user rewrites by hand, a step at a time. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

/* A conditional step, and the term as it is if the condition fails or holds. */
typedef struct {
    const Pattern *before, *after;
} Waiting;

/* The term that `apply` rewrites. While steps are waiting, it is the condition of the last. */
typedef struct Calculation {
    Module *module;
    const Pattern *term; /* NULL if there is none */
    VECTOR(Waiting) waiting;
} Calculation;

bool run_start(Tram *tram, const Command *command);
bool run_apply(Tram *tram, const Command *command);
