/* Builds views: finds the image of every sort and operator of a theory. */
#pragma once
#include "tram/elaborate/library.h"

/* Returns NULL, having reported why, if something has no image. */
View *build_view(Library *library, const ViewDraft *draft, Module *theory, Module *target);
