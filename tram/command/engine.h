/* The engine from inside: what a worker needs in order to share reductions among ranks. */
#pragma once
#include "tram/machine/machine.h"

/* Stands in for machine_reduce in each red, exec and bred, after machine_enter.
 * If it returns TERM_NONE, no result is printed. */
typedef struct {
    void *context;
    Term (*reduce)(void *context, Machine *machine, const Pattern *input);
} Reducer;

Machine *tram_machine(Tram *tram);
void tram_set_reducer(Tram *tram, Reducer reducer);
