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
/* NULL if the key is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, const void *value);

/* The same, for values that are numbers. An absent key gives 0. */
size_t map_get_number(const Map *map, const void *key);
void map_put_number(Map *map, const void *key, size_t number);
