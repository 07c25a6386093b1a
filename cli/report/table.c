#include "cli/report/table.h"

#include "cli/memory.h"

#include <stdio.h>
#include <stdlib.h>

void table_add_row(Table *table, char *row)
{
    table->rows = need(reallocarray(table->rows, table->count + 1, sizeof(char *)));
    table->rows[table->count++] = row;
}

void table_drain(Table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        fprintf(stderr, "%s\n", table->rows[i]);
        free(table->rows[i]);
    }
    free(table->rows);
    *table = (Table){0};
}
