/* Maude's `rewrite` and `frewrite`: they follow one path of transitions, and are fair to rules or to positions. */
#pragma once
#include "tram/machine/state.h"

/* The arguments, in root slots, are a reduced term, the most transitions to take, and for `frewrite` the most to take
 * at one position in one pass. A negative bound is none. Returns the term that was reached. */
Term rewrite_fairly(Machine *machine, const Symbol *command, Term *arguments);
