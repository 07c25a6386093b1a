/* Evaluates module expressions: names, sums, renamings and instances. */
#pragma once
#include "tram/elaborate/library.h"

/* The expression sees the parameters of `context`, which may be NULL. Returns NULL, having reported why, if it fails.
 */
Module *evaluate_expression(Library *library, const ModuleExpression *expression, Module *context);
/* NULL, without a report, if the context has none of that name. */
Module *find_parameter(Library *library, Module *context, Name name);
