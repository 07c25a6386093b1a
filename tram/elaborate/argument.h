/* Evaluates the argument of an instance: a view, a module or, in OBJ3, a sort or an operator. */
#pragma once
#include "tram/elaborate/library.h"

/* A view from `theory`. Returns NULL, having reported why, if there is none. */
const View *evaluate_argument(Library *library, const ViewDraft *draft, Module *theory, Module *context);
