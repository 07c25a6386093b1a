/* The faults of one passage: assumptions that are absurd, too general, endless, contradictory or idle. */
#pragma once
#include "tram/prove/audit/passage.h"

/* Warns of each, unless `warned` has the equation already. It is added there. */
void audit_assumptions(Library *library, const Reduced *reduced, Map *warned);
