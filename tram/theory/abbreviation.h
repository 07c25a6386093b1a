/* Abbreviations: a formula too wide to write out stands in a term as one leaf, like a Boolean variable.
 *
 * `p1 or ... or p30` is an `xor` of a billion `and` terms, though `X implies X` is true whatever X is. So a reduction
 * is first tried with abbreviations. If it made one, its answer counts only if it is true or false; otherwise it starts
 * again without them.
 *
 * Invariant: while they are allowed, a formula is abbreviated exactly if it has more than WIDEST_FORMULA monomials, and
 * equal formulas have one abbreviation. So every comparison comes out as it would with the formulas in full. */
#pragma once
#include "tram/theory/store.h"

enum { WIDEST_FORMULA = 128 };

/* The monomials of a connective, as a polynomial in its arguments. */
enum { MONOMIAL_ONE = 1, MONOMIAL_LEFT = 2, MONOMIAL_RIGHT = 4, MONOMIAL_BOTH = 8 };

/* Each polynomial here is in BOOL's canonical form, or is an abbreviation, and false is TERM_NONE. */
bool is_abbreviation(const Store *store, Term polynomial);
/* The polynomial, or its abbreviation. */
Term abbreviate(Store *store, Term polynomial);
/* A connective, computed on diagrams. Either argument may be an abbreviation, and so may the result. */
Term connect_abbreviations(Store *store, Term left, Term right, unsigned monomials);
bool term_has_abbreviation(Store *store, Term term);
/* What a prover needs of a formula: the `xor` of its atoms, which is no equivalent. It may hold other abbreviations. */
Term abbreviation_outline(Store *store, Term abbreviation);
/* To be called before a term is shown to anyone. Raises FAULT_RESTART if the reduction has made an abbreviation. */
void forbid_abbreviations(Store *store);
