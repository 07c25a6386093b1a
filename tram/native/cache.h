/* The code cache: a folder of shared objects, each named for a hash of its source and of what built it.
 *
 * Invariant: an object is loaded only if this user alone could have written it,
 * and only if it ends with its own checksum. Any number of processes may share
 * the folder; a lock on the source lets one of them build each object. */
#pragma once
#include "tram/support/text.h"

typedef struct {
    char digits[33];
} CacheKey;

/* A zeroed Cache is closed. */
typedef struct {
    bool opened;
    const char *folder; /* NULL if there is no compiler, or no place that is safe to write to */
    uint64_t toolchain;
    VECTOR(void *) loaded;
    bool controlling; /* whether `control` is open */
    int control;      /* a socket to the latest build, which stops if this is closed before a line is sent */
} Cache;

/* Returns whether the cache can be used. */
bool cache_open(Cache *cache);
/* Unloads everything. A build that is under way goes on. */
void cache_close(Cache *cache);

CacheKey cache_key(const Cache *cache, const Text *source);
/* The address of `symbol` in the object, or NULL if that is absent or cannot be trusted. */
void *cache_load(Cache *cache, CacheKey key, const char *symbol);
/* Starts the compiler in the background, unless another process has. */
void cache_build(Cache *cache, CacheKey key, const Text *source);
bool cache_is_building(const Cache *cache, CacheKey key);
/* Stops the build that this cache started, if it is still under way. */
void cache_abandon(Cache *cache);
