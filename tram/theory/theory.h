/* Theories: for each kind of operator, its canonical form and its matcher, behind one interface.
 *
 * Invariant: a reduced term is canonical, unless it is marked NODE_RAW. So
 * terms that are equal modulo the attributes have the same elements in order. */
#pragma once
#include "tram/theory/store.h"

typedef struct Matcher Matcher;
typedef struct Shape Shape;
typedef struct Next Next;
typedef struct Extension Extension;

typedef struct {
    /* The canonical form of a binary application, given canonical arguments that are not the identity. */
    Term (*combine)(Store *store, const Symbol *symbol, Term left, Term right);
    /* Calls `next` with each match in turn, until it answers true. `extension` may be NULL. */
    bool (*match)(Matcher *matcher, const Shape *shape, Term subject, Extension *extension, const Next *next);
} Theory;

extern const Theory free_theory, binary_theory, assoc_theory, ac_theory;

/* Idempotence is an equation that the declaration adds, so it needs no theory. */
static inline bool symbol_has_theory(const Symbol *symbol)
{
    return symbol->theory & ~(unsigned)THEORY_IDEM;
}

static inline const Theory *theory_of(const Symbol *symbol)
{
    if (symbol->theory & THEORY_ASSOC)
        return symbol->theory & THEORY_COMM ? &ac_theory : &assoc_theory;
    return symbol_has_theory(symbol) ? &binary_theory : &free_theory;
}

/* The pattern as a term that counts as reduced, to be compared modulo the attributes. */
Term theory_term_of(Store *store, const Pattern *pattern);
/* TERM_NONE if the symbol has none. */
Term theory_identity(Store *store, const Symbol *symbol);
/* An application that counts as reduced, or one argument if the other is the identity. */
Term theory_combine(Store *store, const Symbol *symbol, Term left, Term right);

static inline bool term_is_raw(Term term)
{
    return term_is_node(term) && term_node(term)->flags & (NODE_UNREDUCED | NODE_RAW);
}

/* Whether an application of the symbol is held as sequence.h says. */
static inline bool term_is_sequence(const Symbol *symbol, Term term)
{
    return symbol->theory & THEORY_ASSOC && !term_is_raw(term);
}

Term theory_view_raw(Store *store, Term term);

/* The term as it stands, with its top made canonical. It is only for looking at: it may have lost a suspension. */
static inline Term theory_view(Store *store, Term term)
{
    return term_is_raw(term) ? theory_view_raw(store, term) : term;
}
