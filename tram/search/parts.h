/* Parts: one numbered copy of each subterm that the states of a search share. This is hash consing.
 *
 * Two terms are one part only if they are laid out alike, with the same sorts and the same cuts in a long sequence. So
 * a part gives back exactly what was put in, and equal terms are nearly always, but not always, one part.
 *
 * Invariant: a part never moves, holds no suspension, and has only parts, numbers and constants for arguments. It is
 * the collector's, so whoever still points to one after the search, as `memo` may, keeps it alive. */
#pragma once
#include "tram/search/index.h"
#include "tram/theory/hash.h"
#include "tram/theory/store.h"

typedef uint32_t PartNumber;

enum { PART_NONE = 0 };

typedef struct {
    Term term;
    uint64_t digits; /* see theory/hash.h */
} Part;

/* A zeroed Parts is empty. */
typedef struct {
    VECTOR(Part) all; /* by number, less one */
    Index numbers;
    Notes notes; /* the numbers of large terms that are not themselves the copy */
} Parts;

/* Adds the term if it is new. PART_NONE if it holds a suspension, or any other node that may yet change. */
PartNumber parts_number(Parts *parts, Store *store, Term term);
/* Forgets all but the first `count`. */
void parts_truncate(Parts *parts, size_t count);

static inline Term parts_term(const Parts *parts, PartNumber number)
{
    return parts->all.items[number - 1].term;
}

static inline uint64_t parts_hash(const Parts *parts, PartNumber number)
{
    Part part = parts->all.items[number - 1];
    return term_is_node(part.term) ? hash_mix(part.digits, term_key(part.term)) : part.term;
}
