#include "cli/bench/cell.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <stdarg.h>

const char *column_heading(const Batch *batch, Column column)
{
    static const char *const headings[] = {"ranks",  "median",   "spread",     "rewrites", "rewrites/s",
                                           "memory", "speed-up", "efficiency", "change"};
    const RankCounts *ranks = &batch->method.ranks;
    switch (column) {
    case COLUMN_RANKS: return ranks->items[ranks->count - 1] > 1 ? headings[column] : NULL;
    case COLUMN_SPEED_UP:
    case COLUMN_EFFICIENCY: return ranks->count > 1 ? headings[column] : NULL;
    case COLUMN_CHANGE: return batch->compared ? headings[column] : NULL;
    default: return headings[column];
    }
}

__attribute__((format(printf, 1, 2))) static Cell format_cell(const char *format, ...)
{
    Cell cell;
    va_list values;
    va_start(values, format);
    vsnprintf(cell.text, sizeof cell.text, format, values);
    va_end(values);
    return cell;
}

static Cell format_rate(double rate)
{
    const char *unit = scale_rate(&rate);
    return format_cell(*unit ? "%.1f %s" : "%.0f%s", rate, unit);
}

Cell cell_of(const Row *row, Column column)
{
    static const Cell empty;
    if (column != COLUMN_RANKS && !row_has_figures(row))
        return empty;
    switch (column) {
    case COLUMN_RANKS: return format_cell("%u", row->ranks);
    case COLUMN_MEDIAN:
        return row->median < 1 ? format_cell("%.1f ms", row->median * 1e3) : format_cell("%.2f s", row->median);
    case COLUMN_SPREAD: return format_cell("%.0f%%", row->spread * 100);
    case COLUMN_REWRITES: return format_cell("%" PRIu64, row->rewrites);
    case COLUMN_RATE: return format_rate(row_rate(row));
    case COLUMN_MEMORY: return format_cell("%.1f MB", (double)row->memory / (1 << 20));
    case COLUMN_SPEED_UP: return row->speed_up ? format_cell("%.2f", row->speed_up) : empty;
    case COLUMN_EFFICIENCY: return row->speed_up ? format_cell("%.0f%%", row->efficiency * 100) : empty;
    default: return row->baseline ? format_cell("%+.0f%%", (row->median / row->baseline - 1) * 100) : empty;
    }
}

void write_summary(FILE *stream, const Batch *batch)
{
    size_t counts[OUTCOME_COUNT] = {0}, regressions = 0, compared = 0;
    for (const Row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        counts[row->outcome]++;
        regressions += row->regressed;
        compared += row->baseline > 0;
    }
    fprintf(stream, "%zu correct", counts[OUTCOME_CORRECT]);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (counts[outcome] && outcome != OUTCOME_CORRECT)
            fprintf(stream, ", %zu %s", counts[outcome], outcome_name(outcome));
    if (batch->compared)
        fprintf(stream, "; %zu regressed of %zu in the baseline", regressions, compared);
    if (!batch->complete)
        fputs("; interrupted", stream);
}
