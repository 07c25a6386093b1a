/* Numerals in patterns. A number is a literal, so a pattern such as `s N` cannot match it as it stands. Such a part
 * gives way to a new variable, and the condition takes its value apart:
 *
 *     eq f(s s N) = ...     becomes     ceq f(V) = ... if *has-successors*(V, 2) /\ N := *without-successors*(V, 2)
 *
 * So with `- N` and `I / N`. Only a signature that has those internal operators is affected. */
#pragma once
#include "tram/theory/store.h"

/* Whether it is such a part. It may have been read in an imported module. */
bool pattern_is_numeral(const Signature *signature, const Pattern *pattern);
/* Changes the arguments of an application, and the patterns in a condition, which may be NULL. Both must be of the
 * store's signature. */
void numerals_lower(Store *store, const Pattern **application, const Pattern **condition);

/* No user's variable has such a name. */
static inline bool names_new_variable(const char *name)
{
    return name[0] == ' ' && name[1] == '#';
}
