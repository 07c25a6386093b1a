/* Converts between the machine's terms and patterns, which people and hosts see. Both ways keep shared parts shared. */
#pragma once
#include "tram/module/pattern.h"
#include "tram/theory/store.h"

/* An assoc term becomes binary applications, grouped to the right. Variables are named from `names`. */
const Pattern *value_export(Store *store, Names *names, Term term);
/* The canonical form of a pattern, with nothing reduced. Its variables are literals. */
Term value_import(Store *store, const Pattern *pattern);
