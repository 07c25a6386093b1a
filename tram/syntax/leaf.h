/* Leaves: what a single token of a term may mean, other than an operator or a variable. */
#pragma once
#include "tram/module/signature.h"
#include "tram/syntax/scope.h"

/* NULL unless the token is a literal of a sort in sight. */
const Pattern *leaf_literal(const Signature *signature, Name token);
/* What OBJ3 takes the token for if nothing else will do: `2` for a float, or any word for an identifier. Else NULL. */
const Pattern *leaf_by_default(const Signature *signature, Name token);
/* Whether the token is `r:From>To`. */
bool leaf_retract(const Scope *scope, Name token, SortId *from, SortId *to);
/* Whether the qualifier names a module that has the operator or, in OBJ3, a sort that it gives. NULL is any leaf. */
bool qualifier_suits(const Scope *scope, const char *qualifier, const Symbol *symbol);
/* Whether it names a module that has declared the operator itself. */
bool qualifier_declares(const Scope *scope, const char *qualifier, const Symbol *symbol);
