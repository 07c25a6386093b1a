/* Signatures: everything that a module sees, flattened and numbered.
 *
 * Sorts that subsorts connect form a kind, which is known by the error sort on
 * top of it. Declarations that overload one another form a symbol.
 *
 * Invariant: a signature never changes once built, and its numbering depends
 * only on the text that was read, so every rank arrives at the same one. A
 * passage that only adds operators keeps the numbers of the module below. */
#pragma once
#include "tram/module/module.h"

typedef struct {
    const Sort *sort; /* NULL for an error sort, and for a sort of literals that is not in scope */
    const char *name; /* qualified if it has to be */
    SortId kind;
    SortId greatest; /* the one sort above all others in its kind, else SORT_UNIVERSAL */
    bool hidden;
} SortInfo;

/* One declaration of a symbol, with its sorts numbered. */
typedef struct {
    const Declaration *declaration;
    SortId *arguments;
    SortId result;
} Overload;

struct Symbol {
    SymbolId id;
    unsigned arity;
    const Notation *notation;
    VECTOR(Overload) overloads; /* narrower before wider */
    SortId kind;                /* of its result; SORT_UNIVERSAL if that follows the arguments, as with `if` */
    /* Of an assoc operator with just the declarations `List List -> List`, `Some List -> Some` and `List Some -> Some`:
     * Some, which a well-sorted application has if any one element does. Else SORT_UNIVERSAL. */
    SortId nonempty;
    unsigned theory;
    const Declaration *identity_source;
    const Primitive *primitive;
    bool memo, behavioural;
    bool retract;
    bool internal;          /* every declaration of it is */
    const bool *frozen;     /* as in Attributes */
    bool needs_qualifier;   /* another module declares an operator just like it, which is kept apart */
    const Symbol *narrower; /* a standard operator that this one extends to wider sorts, but without its theory */
    Term identity;          /* made when first needed */
};

typedef VECTOR(Symbol *) Symbols;

struct Signature {
    const Module *module;
    const Signature *base; /* the one that this extends */
    unsigned depth;        /* the length of that chain */

    VECTOR(SortInfo) sorts;
    Map sort_ids;
    uint64_t *below; /* a row of bits for each sort: those at or below it */
    size_t row_words;

    size_t symbol_count;
    Symbol **symbols;       /* NULL where a number is reserved */
    SortId *constant_sorts; /* by symbol */
    Symbols own_symbols;    /* those that the base lacks */
    Map by_declaration, by_name;
    Symbols internal;         /* among its own, but for constants */
    bool has_literal_names;   /* a constant is spelt like a number or a string */
    const Symbol *retract;    /* NULL unless a sort that is too wide gets one; see syntax/retract.h */
    const Symbol *sequencing; /* LINDA's `_;_`, or NULL */
};

/* Sets `module->signature`. Returns NULL, and reports why, if the subsorts form a cycle. */
const Signature *signature_of(Module *module, const TramHost *host);

SortId signature_sort(const Signature *signature, const Sort *sort);
const Symbol *signature_symbol(const Signature *signature, const Declaration *declaration);

/* The operator of that name with which the engine builds terms of its own, or NULL if the language has none. */
const Symbol *signature_internal(const Signature *signature, const char *name);
/* A sort that has the number, which may be an error sort's. NULL if there is none. */
const Sort *signature_sort_numbered(const Signature *signature, SortId id);

static inline bool sort_at_most(const Signature *signature, SortId lower, SortId upper)
{
    return signature->below[upper * signature->row_words + lower / 64] >> lower % 64 & 1;
}

static inline SortId sort_kind(const Signature *signature, SortId sort)
{
    return signature->sorts.items[sort].kind;
}

static inline bool sort_is_error(const Signature *signature, SortId sort)
{
    return sort_kind(signature, sort) == sort && sort != SORT_UNIVERSAL;
}

/* Whether a term of one sort could stand for a term of the other, if need be with an error sort. */
static inline bool sorts_related(const Signature *signature, SortId one, SortId other)
{
    return one == SORT_UNIVERSAL || other == SORT_UNIVERSAL || sort_kind(signature, one) == sort_kind(signature, other);
}

/* The term must be followed already. */
static inline SortId term_sort(const Signature *signature, Term term)
{
    if (term_is_node(term))
        return term_node(term)->sort;
    return term_is_small(term) ? small_sort(term) : signature->constant_sorts[term >> 3];
}

/* Whether the sort of the literal, which may be TERM_NONE, is in sight. */
static inline bool signature_has_literal(const Signature *signature, Term literal)
{
    return literal && signature->sorts.items[term_sort(signature, literal)].sort;
}

/* The narrowest declaration that takes arguments of these sorts, or NULL. */
const Overload *symbol_overload(const Signature *signature, const Symbol *symbol, const SortId *arguments);
/* The least sort of an application, which is the error sort if no declaration fits. */
SortId symbol_sort(const Signature *signature, const Symbol *symbol, const SortId *arguments);
bool sorts_at_most(const Signature *signature, const SortId *lower, const SortId *upper, unsigned count);
bool overload_at_most(const Signature *signature, const Symbol *symbol, const Overload *lower, const Overload *upper);

/* Sets the sort and the declaration of an application whose symbol and arguments are in place. */
void signature_resolve(const Signature *signature, Pattern *application);
/* Copies a pattern that was read in an imported module. */
const Pattern *signature_import(const Signature *signature, const Pattern *pattern);
