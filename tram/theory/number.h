/* What the primitives on numbers share. */
#pragma once
#include "tram/theory/maude/literal.h"
#include "tram/theory/primitive.h"

typedef void Operation(mpq_ptr result, mpq_srcptr left, mpq_srcptr right);

/* TERM_NONE unless both are rationals. */
Term number_exactly(Operation *operation, Term left, Term right);
/* Raises a fault unless GMP can work on a number of so many limbs. */
void number_check_size(size_t limbs);

/* A primitive's result, with the sort that it has in this signature. It may be TERM_NONE. */
static inline Term number_sorted(const Store *store, Term term)
{
    return store->signature->sorts.items[SORT_NEGATIVE_FRACTION].sort ? maude_rational(term) : term;
}

/* A primitive whose result is `expression`, in the arguments `x` and `y`. */
#define UNARY(name, expression)                                                                                        \
    static Term name(Store *store, const Term *arguments)                                                              \
    {                                                                                                                  \
        Term x = arguments[0];                                                                                         \
        return number_sorted(store, expression);                                                                       \
    }
#define BINARY(name, expression)                                                                                       \
    static Term name(Store *store, const Term *arguments)                                                              \
    {                                                                                                                  \
        Term x = arguments[0], y = arguments[1];                                                                       \
        return number_sorted(store, expression);                                                                       \
    }
