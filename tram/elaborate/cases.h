/* Proof by cases: whether a term reduces to true whatever values some constants stand for. */
#pragma once
#include "tram/elaborate/library.h"

/* The unknown constants are those that `unknowns` declares, which is `module` or a layer under it. The module must have
 * its signature, and BOOL. False means only that no proof was found within a fixed amount of work. */
bool holds_in_all_cases(Library *library, Module *module, const Module *unknowns, const Pattern *goal);
