/* Literals: numbers too large for a word, fractions, floats, characters, strings and names.
 *
 * Invariant: each value has one form, so two literals are equal exactly when
 * their symbols, sorts and bytes are. Literals are never young. */
#pragma once
#include "tram/support/text.h"
#include "tram/term/term.h"

#include <gmp.h>

typedef struct {
    SymbolId symbol; /* these four are a Node's header */
    SortId sort;
    uint8_t flags, size;
    size_t length;
    const char *bytes; /* followed by a zero, unless it is a long string: see string.h */
} Literal;

static inline bool symbol_is_literal(SymbolId symbol)
{
    return symbol >= SYMBOL_BIG_INTEGER && symbol <= SYMBOL_VARIABLE;
}

static inline const Literal *term_literal(Term term)
{
    return (const Literal *)term;
}

static inline bool term_is_integer(Term term)
{
    return term_symbol(term) == SYMBOL_BIG_INTEGER;
}

static inline bool term_is_rational(Term term)
{
    return term_is_integer(term) || term_symbol(term) == SYMBOL_FRACTION;
}

Term literal_new(SymbolId symbol, SortId sort, const void *bytes, size_t length);
Term literal_of_integer(mpz_srcptr value);
/* Clears `value`, even if there is no memory for the term. */
Term literal_take_rational(mpq_ptr value);
Term literal_of_float(double value);
Term literal_of_character(uint32_t code);
Term literal_of_string(const char *bytes, size_t length);

/* A rational as GMP sees it. It borrows from the term, and is neither written to nor cleared. */
typedef struct {
    mpq_t value;
    mp_limb_t limbs[2];
} RationalView;

mpq_srcptr literal_rational(Term term, RationalView *view);
double literal_float(Term term);
uint32_t literal_character(Term term);

/* Orders two literals with the same symbol: numbers by value, the others by their bytes. */
int literal_compare(Term left, Term right);

/* Reads a token as a literal, whatever modules are in scope. TERM_NONE if it is not one. */
Term literal_read(const char *token);
/* As strtod, whatever the host's locale. */
double parse_double(const char *digits);
void literal_print(Text *text, Term term);
