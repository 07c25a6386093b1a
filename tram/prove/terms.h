/* What provers ask of a term, and the instances that they make of one. */
#pragma once
#include "tram/module/pattern.h"

/* A value for each variable. Two variables are the same if they have one name and one sort. */
typedef struct {
    Patterns variables, values;
} Substitution;

bool is_truth(const Pattern *term, bool truth);
/* Whether it equates true and false, perhaps on a condition. */
bool axiom_is_absurd(const Axiom *axiom);
/* Whether a standard operator of this name, spaced as in `_ and _`, is on top. */
bool is_standard(const Pattern *term, const char *name);
/* Whether it is a literal, or has a `constr` operator on top. */
bool is_constructed(const Pattern *term);
/* What the term concludes: the end of a chain of `implies`. */
const Pattern *conclusion_of(const Pattern *term);

/* Whether it is a variable of just that sort. */
bool is_variable_of(const Pattern *term, const Sort *sort);
bool has_variable(const Pattern *term);
bool same_variable(const Variable *one, const Variable *other);
/* Whether the word is `X`, `X:Sort` or `X:Sort.MODULE` for this variable. */
bool names_variable(const char *word, const Variable *variable);
bool is_listed_variable(Patterns variables, const Pattern *variable);
/* Adds those that are not there yet, from the left. The term may be NULL. */
void collect_variables(const Pattern *term, Patterns *variables);

void substitution_bind(Substitution *substitution, const Pattern *variable, const Pattern *value);
/* The instance, in that signature. NULL stays NULL. */
const Pattern *substitute(const Signature *signature, const Pattern *term, Substitution substitution);
Axiom substitute_axiom(const Signature *signature, Axiom axiom, Substitution substitution);
