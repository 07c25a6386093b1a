/* Observers of a transition system, and the constructors of its states for which one has no equation. */
#pragma once
#include "tram/elaborate/library.h"

/* Whether the term is a step of a transition system. */
bool is_transition(const Module *module, const Pattern *term);
/* Whether some equation says what it gives after a step. */
bool is_observer(const Module *module, const Declaration *declaration);
/* Warns of each such constructor, unless an earlier call with the same `warned` has. */
void audit_observers(Library *library, const Module *module, Map *warned);
