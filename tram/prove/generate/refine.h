/* Refining: further splits of a case that is closed, so that its passages are true as CafeOBJ runs them, and soon. */
#pragma once
#include "tram/prove/generate/solve.h"

/* Adds the leaves that the case comes to. */
void refine(const Problem *problem, Case closed, Analysis *analysis);
