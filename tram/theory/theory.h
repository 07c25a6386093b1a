/* Theories: for each kind of operator, its canonical form and its matcher, behind one interface.
 *
 * Invariant: a reduced term is canonical, unless it is raw or provisional. So
 * terms that are equal modulo the attributes have the same elements in order.
 *
 * A raw term is left as it was written, because an argument is still a suspension.
 * A provisional one was sorted, but a comparison had to look into a suspension. With
 * `box` lazy and X a suspension of `a`, `box(X) ; box(m)` is in order until someone
 * who shares X reduces it to `z`. Whoever needs the order sees either through theory_view. */
#pragma once
#include "tram/theory/store.h"

typedef struct Matcher Matcher;
typedef struct CompiledPattern CompiledPattern;
typedef struct Continuation Continuation;
typedef struct Extension Extension;

typedef struct {
    /* The canonical form of a binary application, given canonical arguments that are not the identity. */
    Term (*combine)(Store *store, const Symbol *symbol, Term left, Term right);
    /* Calls `next` with each match in turn, until it answers true. `extension` may be NULL. */
    bool (*match)(Matcher *matcher, const CompiledPattern *pattern, Term subject, Extension *extension,
                  const Continuation *next);
} Theory;

extern const Theory free_theory, binary_theory, assoc_theory, ac_theory;

/* Idempotence is an equation that the declaration adds, so it needs no theory unless patterns are to heed it. */
static inline bool symbol_has_theory(const Symbol *symbol)
{
    return symbol->theory & ~(unsigned)THEORY_IDEM;
}

/* Whether a pattern with the symbol on top may match a term with another. */
static inline bool symbol_collapses(const Symbol *symbol)
{
    return symbol->theory & (THEORY_MATCHES_IDENTITY | THEORY_MATCHES_IDEM);
}

/* Whether it is assoc, with an identity on one side only. Then that may stay as the element at one end. */
static inline bool symbol_keeps_an_end(const Symbol *symbol)
{
    return symbol->theory & THEORY_ASSOC && symbol->theory & (THEORY_KEEPS_LEFT | THEORY_KEEPS_RIGHT);
}

/* Whether the sort may depend on how the elements are grouped, as with `op _;_ : Elt List -> List {assoc}`. */
static inline bool symbol_grouping_matters(const Symbol *symbol)
{
    EACH (overload, symbol->overloads)
        if (symbol->theory & THEORY_ASSOC && !symbol->nonempty &&
            (overload.arguments[0] != overload.result || overload.arguments[1] != overload.result))
            return true;
    return false;
}

/* Whether a strategy of the symbol has `-n` for that argument. */
static inline bool symbol_demands(const Symbol *symbol, unsigned argument)
{
    EACH (overload, symbol->overloads)
        if (strategy_demands(overload.declaration->attributes.strategy, argument))
            return true;
    return false;
}

static inline const Theory *theory_of(const Symbol *symbol)
{
    if (symbol->theory & THEORY_ASSOC)
        return symbol->theory & THEORY_COMM ? &ac_theory : &assoc_theory;
    return symbol_has_theory(symbol) ? &binary_theory : &free_theory;
}

/* Whether an identity counts as one in that argument. */
static inline bool symbol_drops_from(const Symbol *symbol, int argument)
{
    return !(symbol->theory & (argument ? THEORY_KEEPS_RIGHT : THEORY_KEEPS_LEFT));
}

Term theory_make_identity(Store *store, const Symbol *symbol);

/* TERM_NONE if the symbol has none. */
static inline Term theory_identity(Store *store, const Symbol *symbol)
{
    return symbol->identity || !symbol->identity_source ? symbol->identity : theory_make_identity(store, symbol);
}

static inline bool theory_is_identity(Store *store, const Symbol *symbol, Term term)
{
    if (!symbol->identity_source)
        return false;
    Term identity = theory_identity(store, symbol);
    return term_key(term) == term_key(identity) && term_equal(store, term, identity);
}

/* An application that counts as reduced, or one argument if the other is the identity. */
Term theory_combine(Store *store, const Symbol *symbol, Term left, Term right);

static inline bool term_is_raw(Term term)
{
    return term_is_node(term) && term_node(term)->flags & (NODE_UNREDUCED | NODE_RAW);
}

static inline bool term_is_provisional(Term term)
{
    return term_is_node(term) && term_node(term)->flags & NODE_PROVISIONAL;
}

/* Whether an application of the symbol is held as sequence.h says. */
static inline bool term_is_sequence(const Symbol *symbol, Term term)
{
    return symbol->theory & THEORY_ASSOC && !term_is_raw(term);
}

Term theory_view_marked(Store *store, Term term);

/* The term as it stands, with its top made canonical. It is only for looking at: it may have lost a suspension. */
static inline Term theory_view(Store *store, Term term)
{
    bool marked = term_is_node(term) && term_node(term)->flags & (NODE_UNREDUCED | NODE_RAW | NODE_PROVISIONAL);
    return marked ? theory_view_marked(store, term) : term;
}
