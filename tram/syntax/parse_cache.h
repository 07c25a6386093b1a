/* The parse cache: what the phrases of earlier passages were read as.
 *
 * Each case of a proof repeats most of the case before it:
 *
 *     eq (m \in nw(s)) = true .        eq (m \in nw(s)) = true .
 *     eq a = b .                       eq (a = b) = false .
 *     red inv(s) implies ... .         red inv(s) implies ... .
 *
 * Only the second line of the second case needs the parser.
 *
 * Invariant: the modules that share a cache have the same sorts, symbols, variables and `let`s, so the same tokens have
 * the same reading in each. A reading that drew a warning is not kept. */
#pragma once
#include "tram/syntax/draft.h"

typedef struct ParseCache ParseCache;

/* The reading of a term is kept as the `left` of an axiom. */
typedef enum { PHRASE_TERM, PHRASE_EQUATION, PHRASE_TRANSITION } PhraseRole;

typedef struct {
    const Phrase *phrase;
    PhraseRole role;
    bool conditional, behavioural;
    Name label;
} PhraseKey;

ParseCache *parse_cache_new(void);
/* A full cache keeps no more. */
bool parse_cache_is_full(const ParseCache *cache);

/* `cache` may be NULL in both. Only the terms of the axiom count. */
const Axiom *parse_cache_find(const ParseCache *cache, PhraseKey key);
/* Returns whether it was kept. */
bool parse_cache_keep(ParseCache *cache, PhraseKey key, Axiom reading);
