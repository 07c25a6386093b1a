/* A row's figures as people read them, in the table and on the page. */
#pragma once
#include "cli/bench/batch.h"

typedef enum {
    COLUMN_RANKS,
    COLUMN_MEDIAN,
    COLUMN_SPREAD,
    COLUMN_REWRITES,
    COLUMN_RATE,
    COLUMN_MEMORY,
    COLUMN_SPEED_UP,
    COLUMN_EFFICIENCY,
    COLUMN_CHANGE,
    COLUMN_COUNT
} Column;

typedef struct {
    char text[32]; /* ASCII; empty if the row has no such figure */
} Cell;

/* NULL if the batch has no use for the column. */
const char *column_heading(const Batch *batch, Column column);
Cell cell_of(const Row *row, Column column);

/* One line that counts the outcomes, with no newline. */
void write_summary(FILE *stream, const Batch *batch);
