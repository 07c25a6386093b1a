#include "tram/program/table.h"

/* No stored hash is 0, so a search of the table reads a cell only if it may be the one. */
#define IN_USE ((uint64_t)1 << 63)

Cell *table_find(const TermTable *table, Store *store, Term key, uint64_t hash)
{
    size_t mask = table->capacity - 1;
    if (!table->count || table->resets != store->heap.resets)
        return NULL;
    hash |= IN_USE;
    for (size_t index = hash & mask; table->hashes[index]; index = (index + 1) & mask)
        if (table->hashes[index] == hash && term_equal(store, table->cells[index]->arguments[CELL_KEY], key))
            return table->cells[index];
    return NULL;
}

static void enter(TermTable *table, Cell *cell, uint64_t hash)
{
    size_t mask = table->capacity - 1, index = hash & mask;
    while (table->hashes[index])
        index = (index + 1) & mask;
    table->cells[index] = cell;
    table->hashes[index] = hash | IN_USE;
    table->count++;
}

Cell *table_add(TermTable *table, Store *store, Term key, uint64_t hash, Term value)
{
    if (table->resets != store->heap.resets)
        *table = (TermTable){.resets = store->heap.resets};
    if (2 * table->count >= table->capacity) {
        size_t capacity = table->capacity ? 2 * table->capacity : 64;
        TermTable larger = {NEW_ARRAY(Cell *, capacity), allocate_bytes(capacity * sizeof hash), 0, capacity,
                            table->resets};
        memset(larger.hashes, 0, capacity * sizeof hash);
        for (size_t i = 0; i < table->capacity; i++)
            if (table->cells[i])
                enter(&larger, table->cells[i], table->hashes[i]);
        *table = larger;
    }
    Cell *cell = heap_remembered_node(&store->heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, CELL_SIZE);
    cell->arguments[CELL_KEY] = key;
    cell->arguments[CELL_VALUE] = value;
    cell->arguments[CELL_EXTRA] = term_of_small(0);
    enter(table, cell, hash);
    return cell;
}
