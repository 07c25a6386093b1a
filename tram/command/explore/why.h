/* `why TERM .`: reduces the term, and says of each part that is stuck which equations came closest. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

bool run_why(Tram *tram, const Command *command);
