/* Gives a module its parameters and imports. */
#pragma once
#include "tram/elaborate/library.h"

/* Those of the draft, and those that its language adds unasked. Returns false, having reported why, if one is wrong. */
bool add_imports(Library *library, Module *module, const ModuleDraft *draft);
