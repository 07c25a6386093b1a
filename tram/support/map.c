/* Open addressing with linear probing, in a table that is at most about half full. */
#include "tram/support/map.h"

#include <assert.h>

static MapEntry *find(const Map *map, const void *key)
{
    /* 2^64 over the golden ratio, which spreads aligned addresses over the high bits. */
    size_t index = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;
    for (;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

Map map_with_room(size_t count)
{
    size_t capacity = 2;
    while (capacity < 2 * count)
        capacity *= 2;
    return (Map){.entries = NEW_ARRAY(MapEntry, capacity), .capacity = capacity};
}

void *map_get(const Map *map, const void *key)
{
    return map->count ? find(map, key)->value : NULL;
}

static void grow(Map *map)
{
    Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    larger.entries = NEW_ARRAY(MapEntry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *find(&larger, map->entries[i].key) = map->entries[i];
    *map = larger;
}

void map_put(Map *map, const void *key, const void *value)
{
    assert(key);
    if (2 * map->count >= map->capacity)
        grow(map);
    MapEntry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, (void *)value};
}

size_t map_get_number(const Map *map, const void *key)
{
    return (uintptr_t)map_get(map, key);
}

void map_put_number(Map *map, const void *key, size_t number)
{
    map_put(map, key, (void *)number);
}
