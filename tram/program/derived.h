/* Where the equation that defines `=*=` holds. prove/equivalence.c proves it for one module, but a module or a
 * passage that imports that one may have new ways to tell states apart. There the equation is left out. */
#pragma once
#include "tram/module/signature.h"

/* The module's behavioural operators that take a state of the kind of `sort`. It must have its signature. */
Declarations behavioural_operators(const Module *module, const Sort *sort);
/* Their number, with those of the other hidden sorts that their results lead to. */
unsigned count_observers(const Module *module, const Sort *sort);
/* True of any axiom that the user wrote. */
bool axiom_holds_in(const Axiom *axiom, const Module *module);
