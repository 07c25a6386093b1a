/* Parses what has two sides and perhaps a condition: equations, rules, and the arguments of `search` and `match`.
 *
 * A condition becomes one term of the internal operators of specs/standard/maude/truth.maude. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/scope.h"

/* Each returns NULL, and reports why, if there is no reading. Ambiguity is only a warning. */
Axiom *maude_parse_axiom(const Scope *scope, const Clause *clause);
/* The sides of `separator`. With a `mark`, that and a condition must follow. */
Axiom *maude_parse_sides(const Scope *scope, const Phrase *phrase, const char *separator, const char *mark);
