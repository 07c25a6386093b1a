/* Seeking: what OP_SEEK and OP_ELEMENT look for in a sequence.
 *
 * Each has a service, which the interpreter always calls. Native code scans a short sequence itself, and calls the
 * service for a long one. */
#pragma once
#include "tram/machine/code.h"

/* What is known of an element beforehand: its symbol and its first few arguments. For `pc(P, L)` with P bound, the
 * elements that begin with `pc(P,` stand together in a sorted bag. A key goes on into the first argument that is known
 * only in part, as far as `at(cell(P,` for `at(cell(P, X), L)`. */
typedef struct Key {
    const Symbol *top; /* of the element; if NULL, the one value is the whole element, or there is none */
    size_t value_count;
    const struct Key *inner; /* of the argument after those values, or NULL; its own values follow them */
} Key;

/* The first element with a key. The operands are the sequence, and then the key's values. */
typedef struct {
    const Symbol *symbol;
    size_t least, most; /* the lengths that the sequence may have */
    Key key;
    bool by_index; /* there is no key: the element is `offset` past the index that is the second operand */
    size_t offset;
} Seek;

/* A place in a list. The operands are the list and an index. */
typedef struct {
    const Symbol *symbol;
    size_t offset;   /* past that index */
    size_t from_end; /* if not 0, the place that is meant is so far before the end, and the other is a least bound */
} Spot;

/* A cursor as a tuple, or TERM_NONE. It may be at an element without the key, if none has it. Seek. */
Service service_seek;
/* The same, for the element after one that ends its leaf. The operands are the sequence, and the old cursor's leaf and
 * index. Symbol. */
Service service_next_leaf;
/* The element, or TERM_NONE if there is none there. Spot. */
Service service_element;

/* The term that a pattern takes for a sequence with no elements, or TERM_NONE. */
static inline Term empty_sequence(const Symbol *symbol)
{
    return symbol->theory & THEORY_MATCHES_IDENTITY ? symbol->identity : TERM_NONE;
}

static inline Term as_sequence(const Symbol *symbol, Term subject)
{
    return subject == empty_sequence(symbol) ? TERM_NONE : subject;
}
