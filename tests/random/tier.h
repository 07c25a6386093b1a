/* Tiers: the ways in which one engine can be made to run a specification, all of which must agree.
 *
 * A random goal is over long before the machine would optimise, collect or fork by itself, so a tier forces it to. */
#pragma once
#include "tram/machine/machine.h"

typedef struct {
    const char *name;
    Haste haste;
    bool stress; /* collect at every safe point */
    /* Beat the heart at every safe point, which soon restarts a careful reduction under an optimised plan.
     * Send every fork through the wire format, to be reduced at its join. */
    bool forks;
} Tier;

typedef struct {
    bool succeeded;
    char *output; /* the transcript and the diagnostics, for the caller to free */
    unsigned forks_sent, native_goals;
} TierResult;

TierResult tier_run(const Tier *tier, const char *text);
