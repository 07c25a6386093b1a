/* The batch as one HTML page, which needs no script and no other file. */
#include "cli/bench/cell.h"
#include "cli/memory.h"
#include "cli/unicode.h"
#include "tram/support/embedded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFile page_style[];

/* The plot of a speed-up, in pixels. */
enum { CURVE_WIDTH = 260, CURVE_HEIGHT = 190, CURVE_MARGIN = 32 };

typedef struct {
    const char *title, *caption;
    Column column;
} Chart;

static const Chart charts[] = {
    {"Time", "The median of the whole process. A line runs from the fastest run to the slowest.", COLUMN_MEDIAN},
    {"Rewrites a second", "Rewrites over the median time.", COLUMN_RATE},
    {"Memory", "The peak resident size of the largest process.", COLUMN_MEMORY},
};

static void write_escaped(FILE *stream, const char *text)
{
    char *shown = printable(text);
    for (const char *at = shown; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at, stream);
    }
    free(shown);
}

static const char *class_of(const Row *row)
{
    return row->regressed || !row_has_figures(row) ? " class=\"bad\"" : "";
}

static void write_opening(FILE *stream, const Batch *batch)
{
    const Method *method = &batch->method;
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>tram benchmarks, %.10s</title>\n<style>\n%s</style>\n<h1>tram benchmarks</h1>\n<p>",
            batch->date, page_style[0].text);
    write_summary(stream, batch);
    fprintf(stream, ".<br>tram " TRAM_VERSION "%s on ", method->interpret ? ", interpreted," : "");
    write_escaped(stream, batch->processor);
    fprintf(stream,
            " with %d cores, %.10s %.5s UTC. Runs of each: %ju to warm up, %ju timed; at most %g s a run.</p>\n",
            batch->cores, batch->date, strchr(batch->date, 'T') + 1, (uintmax_t)method->warm_ups,
            (uintmax_t)method->repeats, method->time_limit);
}

static void write_rows(FILE *stream, const Batch *batch)
{
    fputs("<div class=\"wide\"><table>\n<tr><th>benchmark</th>", stream);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (column_heading(batch, column))
            fprintf(stream, "<th>%s</th>", column_heading(batch, column));
    fputs("<th>outcome</th></tr>\n", stream);
    for (const Row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        fprintf(stream, "<tr%s><td>", class_of(row));
        write_escaped(stream, row->file);
        int span = 1; /* a message takes the place of the figures */
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            if (column_heading(batch, column) && (column == COLUMN_RANKS || row_has_figures(row)))
                fprintf(stream, "</td><td>%s", cell_of(row, column).text);
            else
                span += column_heading(batch, column) != NULL;
        }
        fprintf(stream, "</td><td colspan=\"%d\">%s%s%s", span, outcome_name(row->outcome),
                row->regressed ? ", regressed" : "", *row->message ? ": " : "");
        write_escaped(stream, row->message);
        fputs("</td></tr>\n", stream);
    }
    fputs("</table></div>\n", stream);
}

static double bar_value(const Row *row, Column column)
{
    return column == COLUMN_MEDIAN ? row->median : column == COLUMN_RATE ? row_rate(row) : (double)row->memory;
}

static void write_bars(FILE *stream, const Batch *batch, const Chart *chart)
{
    const Row *end = batch->rows + batch->row_count;
    double longest = 0;
    for (const Row *row = batch->rows; row < end; row++)
        if (row_has_figures(row))
            longest = fmax(longest, chart->column == COLUMN_MEDIAN ? row->most : bar_value(row, chart->column));
    if (longest == 0)
        return;

    fprintf(stream, "<h2>%s</h2>\n<p>%s</p>\n<div class=\"bars\">\n", chart->title, chart->caption);
    for (const Row *row = batch->rows; row < end; row++) {
        if (!row_has_figures(row))
            continue;
        fputs("<span>", stream);
        write_escaped(stream, row->file);
        if (column_heading(batch, COLUMN_RANKS))
            fprintf(stream, ", %u rank%s", row->ranks, row->ranks == 1 ? "" : "s");
        fprintf(stream, "</span><svg aria-hidden=\"true\"><rect%s height=\"16\" width=\"%.2f%%\"/>", class_of(row),
                100 * bar_value(row, chart->column) / longest);
        if (chart->column == COLUMN_MEDIAN)
            fprintf(stream, "<line y1=\"8\" y2=\"8\" x1=\"%.2f%%\" x2=\"%.2f%%\"/>", 100 * row->least / longest,
                    100 * row->most / longest);
        fprintf(stream, "</svg><span>%s</span>\n", cell_of(row, chart->column).text);
    }
    fputs("</div>\n", stream);
}

/* Ranks often double, so both axes are logarithmic, and the ideal is still straight. */
typedef struct {
    double fewest, most;    /* ranks */
    double lowest, highest; /* speed-ups */
} Axes;

static double x_of(const Axes *axes, double ranks)
{
    return CURVE_MARGIN +
           (CURVE_WIDTH - 1.5 * CURVE_MARGIN) * log(ranks / axes->fewest) / log(axes->most / axes->fewest);
}

static double y_of(const Axes *axes, double speed_up)
{
    double share = log(speed_up / axes->lowest) / log(axes->highest / axes->lowest);
    return CURVE_HEIGHT - CURVE_MARGIN - (CURVE_HEIGHT - 1.5 * CURVE_MARGIN) * share;
}

static void write_curve(FILE *stream, const Row *first, const Row *end)
{
    Axes axes = {first->ranks, end[-1].ranks, 1, (double)end[-1].ranks / first->ranks};
    for (const Row *row = first; row < end; row++) {
        axes.lowest = row->speed_up ? fmin(axes.lowest, row->speed_up) : axes.lowest;
        axes.highest = fmax(axes.highest, row->speed_up);
    }
    fputs("<figure><figcaption>", stream);
    write_escaped(stream, first->file);
    fprintf(stream, "</figcaption>\n<svg width=\"%d\" height=\"%d\">\n", CURVE_WIDTH, CURVE_HEIGHT);
    for (const Row *row = first; row < end; row++) {
        double x = x_of(&axes, row->ranks);
        fprintf(stream, "<line class=\"grid\" x1=\"%.1f\" x2=\"%.1f\" y1=\"%.1f\" y2=\"%.1f\"/>", x, x,
                y_of(&axes, axes.lowest), y_of(&axes, axes.highest));
        fprintf(stream, "<text x=\"%.1f\" y=\"%d\">%u</text>\n", x, CURVE_HEIGHT - CURVE_MARGIN / 2, row->ranks);
    }
    fprintf(stream, "<line class=\"ideal\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n<polyline points=\"",
            x_of(&axes, axes.fewest), y_of(&axes, 1), x_of(&axes, axes.most), y_of(&axes, axes.most / axes.fewest));
    for (const Row *row = first; row < end; row++)
        if (row->speed_up)
            fprintf(stream, "%.1f,%.1f ", x_of(&axes, row->ranks), y_of(&axes, row->speed_up));
    fputs("\"/>\n", stream);
    for (const Row *row = first; row < end; row++) {
        if (!row->speed_up)
            continue;
        double x = x_of(&axes, row->ranks), y = y_of(&axes, row->speed_up);
        fprintf(stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/><text x=\"%.1f\" y=\"%.1f\">%s</text>\n", x, y, x,
                y - 7, cell_of(row, COLUMN_SPEED_UP).text);
    }
    fputs("</svg></figure>\n", stream);
}

static void write_curves(FILE *stream, const Batch *batch)
{
    size_t each = batch->method.ranks.count;
    fputs("<h2>Speed-up</h2>\n<p>By number of ranks, on logarithmic axes. The dashed line is the ideal.</p>\n"
          "<div class=\"curves\">\n",
          stream);
    for (size_t i = 0; i + each <= batch->row_count; i += each)
        if (batch->rows[i].speed_up)
            write_curve(stream, &batch->rows[i], &batch->rows[i + each]);
    fputs("</div>\n", stream);
}

void write_page(FILE *stream, const Batch *batch)
{
    write_opening(stream, batch);
    write_rows(stream, batch);
    if (column_heading(batch, COLUMN_SPEED_UP))
        write_curves(stream, batch);
    for (size_t i = 0; i < sizeof charts / sizeof *charts; i++)
        write_bars(stream, batch, &charts[i]);
    fputs("</html>\n", stream);
}
