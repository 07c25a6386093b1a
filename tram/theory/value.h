/* Converts between the machine's terms and patterns, which people and hosts see.
 *
 * A pattern becomes a term in four ways. In all but the last, nothing is left to reduce, and a variable is a literal.
 *
 *     term_of_pattern      only to be printed   exactly as it was written; it needs no store, and never moves
 *     value_as_written     to be compared       as it was written, but marked raw, so that its theories count
 *     value_import         to be matched        in canonical form, as a result of the machine's would be
 *     machine_instantiate  to be reduced        as suspensions, with the values of its variables filled in */
#pragma once
#include "tram/module/pattern.h"
#include "tram/theory/store.h"

Term term_of_pattern(const Pattern *pattern);
Term value_as_written(Store *store, const Pattern *pattern);
/* What the pattern shares stays shared. */
Term value_import(Store *store, const Pattern *pattern);

/* The way back, which keeps sharing too. An assoc term becomes binary applications, grouped to the right. Variables
 * are named from `names`, and each occurrence is a Variable of its own. */
const Pattern *value_export(Store *store, Names *names, Term term);
