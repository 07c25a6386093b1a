/* Rewrite conditions: `t => P` holds for each state that transitions reach from `t` and that matches P. */
#pragma once
#include "tram/theory/match.h"

/* Matches each such state in turn, the nearest first, and explores no further than it must. `start` is reduced. */
bool match_reachable(Matcher *matcher, const CompiledPattern *pattern, Term start, const Continuation *next);
