/* The mixfix parser: picks the one reading of a term or an axiom, or says why there is none.
 *
 * A well-sorted reading beats one that needs an error sort. Of readings whose
 * sorts are comparable, the least wins. The scope's module must have its signature. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/scope.h"

/* Returns NULL, and reports why, unless there is exactly one best reading.
 * If there is a `wanted` sort, only readings of its kind count. */
const Pattern *parse_term(const Scope *scope, const Phrase *phrase, const Sort *wanted);
/* Whether the phrase has a well-sorted reading of the kind of `wanted`. It reports nothing. */
bool term_has_reading(const Scope *scope, const Phrase *phrase, const Sort *wanted);
/* Returns NULL, and reports why, if there is no reading. Ambiguity is only a warning here. */
Axiom *parse_axiom(const Scope *scope, const Clause *clause);
