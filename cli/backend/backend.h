/* `tram --cafeobj-backend`: the engine behind CafeOBJ's `tram` command. docs/embedding.md has the protocol. */
#pragma once
#include "tram/tram.h"

#include <stdio.h>

/* Answers until the input ends or the output fails. `settings` gives the limits, and whether to interpret.
 * Returns false if there is no memory for an engine. */
bool backend_serve(const TramHost *settings, FILE *input, FILE *output);

int backend_main(int count, char **arguments);
