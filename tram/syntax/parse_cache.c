#include "tram/syntax/parse_cache.h"

/* These bound what outlives a passage. */
enum {
    TOKEN_LIMIT = 20000, /* in all the phrases of one cache */
    ENTRY_LIMIT = 256
};

struct ParseCache {
    Map entries; /* by hash; of two phrases with one hash, the later stays */
    size_t tokens;
};

typedef struct {
    PhraseKey key;
    Axiom reading;
} Entry;

ParseCache *parse_cache_new(void)
{
    return NEW_ARRAY(ParseCache, 1);
}

bool parse_cache_is_full(const ParseCache *cache)
{
    return cache->tokens >= TOKEN_LIMIT || cache->entries.count >= ENTRY_LIMIT;
}

/* Equal names are one pointer. The hash is odd, since a key may not be NULL. */
static const void *hash_of(const Phrase *phrase)
{
    uintptr_t hash = 0;
    EACH (token, phrase->tokens)
        hash = 31 * hash + (uintptr_t)token.name;
    return (const void *)(hash | 1);
}

static bool keys_equal(PhraseKey one, PhraseKey other)
{
    if (one.role != other.role || one.conditional != other.conditional || one.behavioural != other.behavioural ||
        one.label != other.label || one.phrase->tokens.count != other.phrase->tokens.count)
        return false;
    EACH (token, one.phrase->tokens)
        if (token.name != other.phrase->tokens.items[token_index].name)
            return false;
    return true;
}

const Axiom *parse_cache_find(const ParseCache *cache, PhraseKey key)
{
    const Entry *entry = cache && !key.phrase->last_result ? map_get(&cache->entries, hash_of(key.phrase)) : NULL;
    return entry && keys_equal(entry->key, key) ? &entry->reading : NULL;
}

bool parse_cache_keep(ParseCache *cache, PhraseKey key, Axiom reading)
{
    if (!cache || parse_cache_is_full(cache) || key.phrase->last_result || key.phrase->tokens.count > TOKEN_LIMIT)
        return false;
    reading.cached = true;
    cache->tokens += key.phrase->tokens.count;
    key.phrase = duplicate(key.phrase, sizeof(Phrase));
    map_put(&cache->entries, hash_of(key.phrase), NEW(Entry, key, reading));
    return true;
}
