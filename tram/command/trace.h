/* `set trace on` and `set trace whole on`: writes each step of a reduction into the transcript. */
#pragma once
#include "tram/command/state.h"
#include "tram/machine/watch.h"
#include "tram/module/module.h"

/* Does nothing unless one of the switches is on. */
void trace_next_reduction(Tram *tram, const Signature *signature);
/* The watcher that this would set. It has no `see` if tracing is off. */
Watcher trace_watcher(Tram *tram, const Signature *signature);
