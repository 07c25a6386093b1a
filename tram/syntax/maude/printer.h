/* Terms and axioms as Maude writes them. */
#pragma once
#include "tram/module/signature.h"

void maude_print_term(Text *text, const Signature *signature, Term term);
/* Of a pattern that may come from an imported module. */
void maude_print_pattern(Text *text, const Signature *signature, const Pattern *pattern);
void maude_print_condition(Text *text, const Signature *signature, const Pattern *condition);
/* From its keyword to just before its period. */
void maude_print_axiom(Text *text, const Signature *signature, const Axiom *axiom);
