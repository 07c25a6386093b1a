/* Makes patterns that have their sorts in a signature, and compares them. */
#pragma once
#include "tram/module/signature.h"

typedef VECTOR(const Pattern *) Patterns;

const Pattern *pattern_of_literal(Term literal);
const Pattern *pattern_of_variable(const Signature *signature, const Variable *variable);
/* The sort's name, as an argument. */
const Pattern *pattern_of_sort(const Signature *signature, const Sort *sort);
/* With as many arguments as the symbol takes. */
const Pattern *pattern_apply(const Signature *signature, const Symbol *symbol, const Pattern *const *arguments);
/* The same, of the symbol that has this declaration. */
const Pattern *pattern_apply_declared(const Signature *signature, const Declaration *declaration,
                                      const Pattern *const *arguments);
/* An application of a binary symbol. If one argument is NULL, the other. */
const Pattern *pattern_join(const Signature *signature, const Symbol *symbol, const Pattern *left,
                            const Pattern *right);

/* As they are written, not modulo attributes. */
bool pattern_equal(const Pattern *left, const Pattern *right);
