/* `binspect`, `bshow`, `bgrind` and `bresolve`: a Bool term as a function of its atoms. They only report, so what is
 * wrong with one is a warning. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

bool run_inspection(Tram *tram, const Command *command);
