/* What every fuzz target shares. A target's checks are assertions, and the sanitizers'. */
#pragma once
#undef NDEBUG
#include "tram/tram.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Small enough that endless input ends soon, and large enough that the optimiser runs. */
#define FUZZ_LIMITS .interpret = true, .memory_limit = 64 << 20, .budget = {.rewrites = 50000, .seconds = 0.5}

/* Frees all that the engine took from the collector, or so it thought. Call it after each input. */
void arena_release(void);
