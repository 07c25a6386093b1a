#include "tram/search/ltl/numbering.h"

static bool has_key(const Numbering *numbering, uint32_t number, const uint64_t *key)
{
    const uint64_t *stored = numbering_key(numbering, number);
    for (size_t i = 0; i < numbering->width; i++)
        if (stored[i] != key[i])
            return false;
    return true;
}

/* Knuth's multiplicative hash. An index reads its high half. */
static uint64_t hash_of(const uint64_t *key, size_t width)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++)
        hash = (hash ^ hash >> 32 ^ key[i]) * 0x9e3779b97f4a7c15U;
    return hash;
}

uint32_t numbering_enter(Numbering *numbering, const uint64_t *key)
{
    uint64_t hash = hash_of(key, numbering->width);
    IndexProbe probe = index_probe(&numbering->index, hash);
    for (uint32_t number; index_next(&probe, &number);)
        if (has_key(numbering, number, key))
            return number;

    uint32_t number = (uint32_t)numbering->index.count;
    for (size_t i = 0; i < numbering->width; i++)
        PUSH_PLAIN(numbering->keys, key[i]);
    index_add(&numbering->index, hash, number);
    return number;
}
