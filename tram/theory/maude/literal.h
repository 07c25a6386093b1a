/* Literals as Maude reads, sorts and writes them.
 *
 * Invariant: a string is bytes, and has the sort of characters if it has exactly one. A float is never -0 or NaN, and
 * has a sort of its own if it is infinite. So has a negative fraction. */
#pragma once
#include "tram/term/literal.h"

Term maude_string(const char *bytes, size_t length);
/* TERM_NONE for NaN. */
Term maude_float(double value);
/* A rational with the sort that its sign asks for. Any other term, and TERM_NONE, is returned as it is. */
Term maude_rational(Term term);

/* Each gives TERM_NONE unless the whole text is such a literal. */
Term maude_literal_read(const char *token);
Term maude_float_read(const char *text);
Term maude_rational_read(const char *text, int base);

void maude_literal_print(Text *text, Term term);
/* Writes `count` digits of the magnitude, rounded, and returns the power of ten of the first. */
int float_digits(Text *digits, double value, int count);
