/* The standard modules: compiled in as text, from specs/standard, and each built when it is first named. */
#pragma once
#include "tram/elaborate/library.h"

typedef VECTOR(Name) ModuleNames;

/* NULL, without a report, if the language has none of that name. */
Module *library_standard(Library *library, const char *name, const Language *language);
/* Of the user's modules and the standard ones. */
ModuleNames library_names(Library *library, const Language *language);
/* NULL, without a report, if there is none. */
NamedView *library_standard_view(Library *library, Name name, const Language *language);
