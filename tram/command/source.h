/* Runs a source text, one command at a time, with the reader of its language. */
#pragma once
#include "tram/command/state.h"

/* By the file's suffix. Failing that, it is that of the file that asks for it, which may be NULL, or the host's. */
const Language *language_of(const Tram *tram, const char *path, const Source *asker);
/* Returns false, having reported why, at the first command that fails. A check goes on instead. */
bool run_source(Tram *tram, const Source *source);
