/* Tiers: the ways in which one engine can be made to run a specification, all of which must agree.
 *
 * A random goal is over long before the machine would optimise, collect or fork by itself, so a tier forces it to. */
#pragma once
#include "tests/random/specification.h"

typedef enum {
    PLANNING_CAREFUL,
    PLANNING_RESTARTED, /* each goal starts carefully, and after a few rewrites again under a plan of its own */
    PLANNING_EACH_GOAL, /* each has a plan of its own, which is the boldest that it can have */
    PLANNING_KEPT,      /* a plan stays for as long as it holds, as it does for users */
    PLANNING_ALL_GOALS  /* one plan is made for all the goals of a module, so that one run of `cc` serves them all */
} Planning;

typedef struct {
    const char *name;
    Planning planning;
    bool native;
    bool collects; /* at every safe point */
    bool forks;    /* every fork goes through the wire format, to be reduced at its join */
} Tier;

typedef struct {
    char *printed; /* the solutions of its search, and its result */
    uint64_t rewrites;
    bool native; /* its plan has operators with equations, and native code for each of them */
} GoalResult;

typedef struct {
    char *error; /* NULL if all the goals were answered */
    GoalResult goals[MOST_GOALS];
    int goal_count;
    unsigned forks, restarts;
} TierResult;

/* An engine that runs one specification again and again, so that it reads the standard modules only once. */
typedef struct Runner Runner;

Runner *runner_new(const Specification *specification, bool native);
void runner_free(Runner *runner);
/* Under PLANNING_ALL_GOALS the text must come from rehearsed_text. */
void runner_run(Runner *runner, const Tier *tier, const char *text, TierResult *result);
/* What a text prints that reduces nothing, or its error. The caller frees it. */
char *runner_read(Runner *runner, const char *text);
void tier_result_free(TierResult *result);

/* The specification, in which each module is first asked all its goals as a rehearsal, for its plan to see them.
 * The caller frees it. */
char *rehearsed_text(const Specification *specification);
