/* `start`, `choose` and `apply`: a term that its user rewrites by hand, a step at a time.
 *
 * OBJ3 has one such term. In CafeOBJ it is `$$term`, of which each module and passage has its own. */
#pragma once
#include "tram/command/state.h"
#include "tram/stepper/pick.h"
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
    Pick chosen; /* the path to what `subterm` means */
} Calculation;

/* What `choose` chose, or as much of the path to it as the term still has. */
const Pattern *chosen_subterm(const Calculation *calculation);

/* OBJ3's. */
bool run_start(Tram *tram, const Command *command);
bool run_apply(Tram *tram, const Command *command);
/* CafeOBJ's `start`, and its `apply` and `choose`. */
bool run_set_term(Tram *tram, const Command *command);
bool run_step(Tram *tram, const Command *command);
/* Answers CafeOBJ's `show term` and `show subterm`, if that is what the command is. */
bool calculation_shows(Tram *tram, const Command *command);
