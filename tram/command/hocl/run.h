/* The commands of a HOCL file: `use`, and an element to run. docs/hocl.md describes them. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

bool run_use(Tram *tram, const Command *command);
bool run_element(Tram *tram, const Command *command);
/* Reports its mistakes, and runs nothing. */
bool check_element(Tram *tram, const Command *command);
