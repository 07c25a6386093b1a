/* The languages that tram reads. */
#pragma once
#include "tram/support/language.h"

/* It ends with NULL. The first is the default. */
extern const Language *const languages[];

/* Each ignores case, and gives NULL if there is none. `name` may be NULL. */
const Language *language_named(const char *name);
const Language *language_of_suffix(const char *path);
/* Whether the path ends with either suffix of any language. */
bool has_language_suffix(const char *path);
