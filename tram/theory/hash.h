/* The steps of term_hash, for those who know the hashes of a term's arguments and need not walk them.
 *
 * A number or a constant is its own hash. That of an application is hash_mix of its digits and its key, where the
 * digits are the hashes of its arguments: see hash.c. No address enters it, so every rank gets the same. */
#pragma once
#include "tram/term/term.h"

#include <stddef.h>

#define HASH_BASE UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash + word) * HASH_BASE;
    return hash ^ hash >> 32;
}

/* What term_hash gives for a term that has this hash as an argument. */
static inline uint64_t hash_finish(uint64_t hash)
{
    return hash_mix(hash, 0);
}

/* Makes room for `count` more digits. */
uint64_t hash_shift(uint64_t digits, size_t count);
uint64_t hash_digits_of_literal(Term literal);
