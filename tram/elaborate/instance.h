/* Instances where every argument is the name of a view or of a parameter, and sorts are named after the arguments. */
#pragma once
#include "tram/elaborate/library.h"

/* `context`, which may be NULL, has the parameters that are in sight. Returns NULL after a report. */
Module *evaluate_named_instance(Library *library, const ModuleExpression *expression, Module *module, Module *context);
