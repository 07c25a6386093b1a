/* `match` and `find`: how a term matches a pattern, and which axioms match it. They only report, so what is wrong with
 * one is a warning. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

bool run_match(Tram *tram, const Command *command);
