/* `show` and `describe`: modules, their parts, and the path that a search took. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

bool is_show_path(const Command *command);
bool run_show(Tram *tram, const Command *command);
