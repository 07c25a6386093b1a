/* Native code: builds the hot parts of a program with the system's C compiler, while the interpreter carries on. */
#pragma once
#include "tram/machine/machine.h"

/* Returns false if there is no memory. */
bool native_attach(Machine *machine);
