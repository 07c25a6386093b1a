/* Native code: builds the hot parts of a program with the system's C compiler, while the interpreter carries on. */
#pragma once
#include "tram/machine/machine.h"

void native_attach(Machine *machine);
