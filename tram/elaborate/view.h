/* Builds views: finds the image of every sort and operator of a theory. */
#pragma once
#include "tram/elaborate/library.h"
#include "tram/syntax/scope.h"

/* Returns NULL, having reported why, if something has no image. */
View *build_view(Library *library, const ViewDraft *draft, Module *theory, Module *target);
/* Where operators are known by their kinds, those that have the selector's. Elsewhere all of them. */
Declarations operators_of_kinds(const Scope *scope, Declarations namesakes, const Selector *selector);
