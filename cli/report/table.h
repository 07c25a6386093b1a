/* Tables: the rows that a report gathers during a run, and shows on standard error at its end. */
#pragma once
#include <stddef.h>

typedef struct {
    char **rows;
    size_t count;
} Table;

/* Takes over the row, which is from `malloc`. */
void table_add_row(Table *table, char *row);
/* Shows the rows, and frees them. */
void table_drain(Table *table);
