/* Commands in a language where each selects the module that it defines or is about, as OBJ3's do. There `openr`, and
 * a `let` outside any passage, add to a module for good. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

/* Stands in for run_command_in_section. */
bool run_command_and_select(Tram *tram, const Command *command);
