/* Behavioural equivalence: gives `=*=` an equation, where that can be proved. */
#pragma once
#include "tram/elaborate/library.h"

/* For a module that was just built, and is not yet in use. It always ends. */
void derive_equivalence(Library *library, Module *module);
