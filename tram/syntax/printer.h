/* The printer: terms and axioms as the language of their module writes them.
 *
 * In CafeOBJ every mixfix argument is parenthesised, so what is printed reads back whatever the precedences. */
#pragma once
#include "tram/module/signature.h"
#include "tram/theory/value.h"

/* What OBJ3's switches change. */
typedef struct {
    bool parentheses, variable_sorts, no_retracts;
} Style;

void print_term(Text *text, const Signature *signature, Term term);
void print_styled(Text *text, const Signature *signature, Term term, Style style);
/* With parentheses if it is mixfix, as an argument has. */
void print_argument(Text *text, const Signature *signature, Term term);
/* (term):Sort */
void print_sorted(Text *text, const Signature *signature, Term term);
/* From its keyword to just before its period. It may come from an imported module. */
void print_axiom(Text *text, const Signature *signature, const Axiom *axiom);

/* Whether a result is written as OBJ3 does, `Sort: term`. */
static inline bool sort_comes_first(const Signature *signature)
{
    return signature->module->language->spelling.sort_comes_first;
}

/* As in a declaration: `_+_`. */
const char *notation_spelling(const Notation *notation);
