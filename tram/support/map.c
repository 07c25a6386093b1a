/* Open addressing with linear probing, in a table that is at most about half full. */
#include "tram/support/map.h"

#include <assert.h>

Map map_with_room(size_t count)
{
    size_t capacity = 2;
    while (capacity < 2 * count)
        capacity *= 2;
    return (Map){.entries = NEW_ARRAY(MapEntry, capacity), .capacity = capacity};
}

static void grow(Map *map)
{
    Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    larger.entries = NEW_ARRAY(MapEntry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *map_entry(&larger, map->entries[i].key) = map->entries[i];
    *map = larger;
}

void map_put(Map *map, const void *key, const void *value)
{
    assert(key);
    if (2 * map->count >= map->capacity)
        grow(map);
    MapEntry *entry = map_entry(map, key);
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
