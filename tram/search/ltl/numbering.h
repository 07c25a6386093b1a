/* Numberings: give keys of a fixed number of words the numbers 0, 1, 2, ... in the order in which they are first seen.
 *
 * Here too are the sets of bits that serve as such keys. None of this memory is scanned by the collector. */
#pragma once
#include "tram/search/index.h"
#include "tram/search/plain.h"

/* With its width set and the rest zeroed, it is empty. */
typedef struct {
    size_t width;
    VECTOR(uint64_t) keys;
    Index index;
} Numbering;

/* The key's number, which is the next one if the key is new. */
uint32_t numbering_enter(Numbering *numbering, const uint64_t *key);

/* Valid until a key is next entered. */
static inline const uint64_t *numbering_key(const Numbering *numbering, uint32_t number)
{
    return numbering->keys.items + number * numbering->width;
}

/* Sets of bits. A width is a count of words, and is never 0. */

static inline size_t bits_width(size_t count)
{
    return count / 64 + 1;
}

static inline uint64_t *bits_new(size_t width)
{
    return memset(allocate_bytes(width * sizeof(uint64_t)), 0, width * sizeof(uint64_t));
}

static inline bool bits_have(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_add(uint64_t *bits, size_t index)
{
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void bits_remove(uint64_t *bits, size_t index)
{
    bits[index / 64] &= ~((uint64_t)1 << index % 64);
}

static inline bool bits_are_within(const uint64_t *part, const uint64_t *whole, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (part[i] & ~whole[i])
            return false;
    return true;
}

static inline bool bits_are_empty(const uint64_t *bits, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (bits[i])
            return false;
    return true;
}

static inline void bits_intersect(uint64_t *bits, const uint64_t *other, size_t width)
{
    for (size_t i = 0; i < width; i++)
        bits[i] &= other[i];
}
