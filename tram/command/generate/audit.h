/* The audit of `tram check --proofs`: it follows the commands of a check, and hands each passage to prove/audit/. */
#pragma once
#include "tram/command/state.h"
#include "tram/prove/audit/coverage.h"
#include "tram/prove/audit/steps.h"
#include "tram/syntax/draft.h"

typedef struct Audit {
    bool wanted;
    Coverage coverage;
    Inductions inductions;
    Map warned; /* see prove/audit/ */
    Map opened; /* the modules that passages have opened */

    /* Of the open passage. */
    Place opening;
    bool is_used; /* it has done more than declare */
} Audit;

/* Called before each command of a check, and after each that succeeds. */
void audit_before(Tram *tram, const Command *command);
void audit_after(Tram *tram, const Command *command);
