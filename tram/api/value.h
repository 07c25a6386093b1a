/* Converts between the machine's terms and a host's, which are patterns. Both ways keep shared parts shared. */
#pragma once
#include "tram/theory/store.h"

/* An assoc term becomes binary applications, grouped to the right. Variables are named from `names`. */
const Pattern *value_export(Store *store, Names *names, Term term);
/* The canonical form of a pattern, with nothing reduced. Its variables are literals. */
Term value_import(Store *store, const Pattern *pattern);

const Pattern *value_application(const Signature *signature, const Symbol *symbol, const Pattern *const *arguments);
const Pattern *value_literal(Term literal);
const Pattern *value_variable(const Signature *signature, Name name, const Sort *sort);
