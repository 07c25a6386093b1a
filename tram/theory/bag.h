/* Bags: several changes to an AC term at once, as when a right side puts back most of what its left side took. */
#pragma once
#include "tram/theory/sequence.h"

typedef struct {
    const Term *taken; /* the indexes of the elements to take out, as small integers, in any order */
    size_t taken_count;
    const Term *added; /* canonical terms, each of any number of elements */
    size_t added_count;
} BagChange;

/* The bag is canonical and holds no suspension. Returns the identity, or else TERM_NONE, if nothing is left. */
Term bag_change(Store *store, const Symbol *symbol, Term bag, const BagChange *change);
