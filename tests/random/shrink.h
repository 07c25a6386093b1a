/* The shrinker: cuts a specification down for as long as its trial still fails in the same check. */
#pragma once
#include "tests/random/specification.h"

/* Returns false if the trial does not fail at all. */
bool shrink(Specification *specification, bool native);
