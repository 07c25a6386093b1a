/* A hash table keyed on terms modulo their theories, for `memo`.
 *
 * Invariant: a key holds no suspension that anything else can reach, so it never changes. */
#pragma once
#include "tram/theory/store.h"

/* A node that never moves. Its arguments are a key, a value, and a small integer for its owner to use. */
typedef Node Cell;

enum { CELL_KEY, CELL_VALUE, CELL_EXTRA, CELL_SIZE };

/* A zeroed TermTable is empty. */
typedef struct {
    Cell **cells;
    uint64_t *hashes;
    size_t count, capacity;
    size_t resets; /* the heap's, when it was filled; a later reset empties it */
} TermTable;

/* NULL if the key is absent. */
Cell *table_find(const TermTable *table, Store *store, Term key, uint64_t hash);
Cell *table_add(TermTable *table, Store *store, Term key, uint64_t hash, Term value);
