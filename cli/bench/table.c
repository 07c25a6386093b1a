/* The batch as a table for the terminal. */
#include "cli/bench/cell.h"
#include "cli/memory.h"
#include "cli/unicode.h"

#include <stdlib.h>
#include <string.h>
#include <uniwidth.h>

#define FILE_HEADING "benchmark"

typedef struct {
    int file, figures[COLUMN_COUNT]; /* 0 for a column that is left out */
} Widths;

static int width_of(const char *text)
{
    char *shown = printable(text);
    int width = u8_strwidth((const uint8_t *)shown, "UTF-8");
    free(shown);
    return width;
}

static void widen(int *width, const char *text)
{
    int needed = width_of(text);
    *width = needed > *width ? needed : *width;
}

static Widths widths_of(const Batch *batch)
{
    Widths widths = {.file = width_of(FILE_HEADING)};
    for (size_t i = 0; i < batch->row_count; i++)
        widen(&widths.file, batch->rows[i].file);
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (!column_heading(batch, column))
            continue;
        widen(&widths.figures[column], column_heading(batch, column));
        for (size_t i = 0; i < batch->row_count; i++)
            widen(&widths.figures[column], cell_of(&batch->rows[i], column).text);
    }
    return widths;
}

static void write_row(FILE *stream, const Row *row, const Widths *widths)
{
    char *file = printable(row->file), *message = printable(row->message);
    fprintf(stream, "%s%*s", file, widths->file - width_of(file), "");
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (widths->figures[column])
            fprintf(stream, "  %*s", widths->figures[column], cell_of(row, column).text);
    fprintf(stream, "  %s%s%s%s\n", outcome_name(row->outcome), row->regressed ? ", regressed" : "",
            *message ? ": " : "", message);
    free(file);
    free(message);
}

void write_table(FILE *stream, const Batch *batch)
{
    Widths widths = widths_of(batch);
    fprintf(stream, "%-*s", widths.file, FILE_HEADING);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (widths.figures[column])
            fprintf(stream, "  %*s", widths.figures[column], column_heading(batch, column));
    fputs("  outcome\n", stream);
    for (size_t i = 0; i < batch->row_count; i++)
        write_row(stream, &batch->rows[i], &widths);
    fputc('\n', stream);
    write_summary(stream, batch);
    fputc('\n', stream);
}
