/* A hash table from pointers to pointers. A zeroed Map is empty. Neither keys nor values are NULL. */
#pragma once
#include "tram/support/memory.h"

typedef struct {
    const void *key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* An empty map that takes so many keys without growing. */
Map map_with_room(size_t count);

/* The key's entry, or the empty one where it would go. The map must have a table. */
static inline MapEntry *map_entry(const Map *map, const void *key)
{
    /* 2^64 over the golden ratio, which spreads aligned addresses over the high bits. */
    size_t index = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;
    for (;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

/* NULL if the key is absent. */
static inline void *map_get(const Map *map, const void *key)
{
    return map->count ? map_entry(map, key)->value : NULL;
}

void map_put(Map *map, const void *key, const void *value);

/* The same, for values that are numbers. An absent key gives 0. */
size_t map_get_number(const Map *map, const void *key);
void map_put_number(Map *map, const void *key, size_t number);
