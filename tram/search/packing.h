/* Packing: a state as a few bytes, much as in Spin's collapse compression (Holzmann, "State compression in Spin",
 * 1997).
 *
 * The top of a state differs from every other state's, but what lies below it seldom does. So the top is spelt out,
 * down to the elements of its sequences, and all below is given by the numbers of parts. With `__` assoc and comm,
 * `{ pc(1, a) pc(2, b) lock(1) }` is packed as
 *
 *     0 {_} Config 1    0 __ Soup 3    5 8 2
 *
 * where 0 comes before a symbol, a sort and a count of arguments, and 5, 8 and 2 are parts. Most of these take a byte.
 *
 * Invariant: to unpack gives the term that was packed, with the same sorts. So terms with the same bytes are equal. */
#pragma once
#include "tram/search/parts.h"

/* A number is written and read as a whole word, so this many bytes must follow its start. */
enum { NUMBER_ROOM = 8 };

/* A number takes a byte for each 7 bits. It begins with a 0 bit for each byte after the first, and then a 1. */
static inline uint8_t *number_write(uint8_t *bytes, uint32_t number)
{
    unsigned more = (31 - (unsigned)__builtin_clz(number | 1)) / 7;
    uint64_t word = ((uint64_t)number << 1 | 1) << more;
    memcpy(bytes, &word, sizeof word);
    return bytes + more + 1;
}

static inline uint32_t number_read(const uint8_t **bytes)
{
    uint64_t word;
    memcpy(&word, *bytes, sizeof word);
    unsigned length = (unsigned)__builtin_ctzll(word) + 1;
    *bytes += length;
    return (uint32_t)(word << (64 - 8 * length) >> (64 - 7 * length));
}

/* A zeroed Packer is empty. */
typedef struct {
    Parts parts;
    struct Recent *recent; /* a cache of parts, by their addresses */
    size_t recent_capacity, misses;

    /* Of the latest term that was packed. */
    uint8_t *bytes;
    size_t length;
    uint32_t *numbers; /* those that the bytes spell */
    size_t number_count;
    uint64_t hash;       /* as term_hash gives */
    size_t parts_before; /* those with greater numbers were added for it */
} Packer;

/* A packed state. NUMBER_ROOM bytes can be read past its last number. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
    uint64_t hash;
} Packed;

/* Room for any packed state, which the next call of `pack` overwrites. */
uint8_t *packer_bytes(Packer *packer);
/* False if the term holds a suspension, or any other node that may yet change. */
bool pack(Packer *packer, Store *store, Term term);
/* Forgets the parts that were added for the latest term, which is not to be kept. */
void pack_undo(Packer *packer);
Term unpack(const Packer *packer, Store *store, const uint8_t *bytes);
