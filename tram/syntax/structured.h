/* Structured sorts: names such as `List{Nat}` and `[Nat]`, which the lexer cuts into several tokens. */
#pragma once
#include "tram/syntax/lexer.h"
#include "tram/syntax/scope.h"

/* The phrase with each such name made one token where a sort can stand: in `X:List{Nat}`, `(t).List{Nat}`, and after
 * `:` or `::`. Only the scope can tell those from operators that have braces. */
const Phrase *phrase_with_whole_sorts(const Scope *scope, const Phrase *phrase);
