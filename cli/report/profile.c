/* --profile: sums the costs of all reductions, and lists the equations, operators and transitions where the time went.
 */
#include "cli/memory.h"
#include "cli/report/report.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 20, SUBJECT_SHOWN = 100 };

typedef struct {
    char *place, *subject;
    uint64_t count;
    double seconds;
} Row;

typedef struct {
    void *tree; /* of its rows, by name */
    Row **rows;
    size_t count;
} Table;

static Table equations, operators, transitions;

static int compare_names(const void *left, const void *right)
{
    const Row *one = left, *other = right;
    int order = strverscmp(one->place, other->place);
    return order ? order : strcmp(one->subject, other->subject);
}

static int compare_costs(const void *left, const void *right)
{
    const Row *one = *(Row *const *)left, *other = *(Row *const *)right;
    if (one->seconds != other->seconds)
        return one->seconds > other->seconds ? -1 : 1;
    return one->count != other->count ? one->count > other->count ? -1 : 1 : compare_names(one, other);
}

static Row *row_of(Table *table, const TramEvent *event)
{
    Row key = {.subject = (char *)event->subject};
    key.place = formatted("%s:%u", event->file, event->line);
    Row **known = tfind(&key, &table->tree, compare_names);
    if (known) {
        free(key.place);
        return *known;
    }
    Row *row = need(reallocarray(NULL, 1, sizeof *row));
    *row = (Row){key.place, .subject = need(strdup(event->subject))};
    need(tsearch(row, &table->tree, compare_names));
    table->rows = need(reallocarray(table->rows, table->count + 1, sizeof(Row *)));
    return table->rows[table->count++] = row;
}

static void observe(const TramEvent *event)
{
    Table *table = event->kind == TRAM_EVENT_EQUATION_COST ? &equations : &operators;
    Row *row = row_of(event->kind == TRAM_EVENT_TRANSITION_COST ? &transitions : table, event);
    row->count += event->count;
    row->seconds += event->seconds;
}

static void free_row(void *item)
{
    Row *row = item;
    free(row->place);
    free(row->subject);
    free(row);
}

static void show_subject(const Row *row)
{
    int shown = terminal_fitting(row->subject, SUBJECT_SHOWN);
    fprintf(stderr, "%s: %.*s%s\n", row->place, shown, row->subject, row->subject[shown] ? "..." : "");
}

static void show_table(Table *table, const char *counted, const char *title, double total)
{
    if (table->count)
        qsort(table->rows, table->count, sizeof(Row *), compare_costs);
    fprintf(stderr, "%6s %9s %14s  %s\n", "time", "seconds", counted, title);
    for (size_t i = 0; i < table->count && i < ROWS_SHOWN; i++) {
        const Row *row = table->rows[i];
        fprintf(stderr, "%5.1f%% %9.3f %14" PRIu64 "  ", total > 0 ? 100 * row->seconds / total : 0, row->seconds,
                row->count);
        show_subject(row);
    }
    if (table->count > ROWS_SHOWN)
        fprintf(stderr, "%33sand %zu more\n", "", table->count - ROWS_SHOWN);
}

static int compare_rows(const void *left, const void *right)
{
    return compare_names(*(Row *const *)left, *(Row *const *)right);
}

/* All of them, since a transition that never fires is most often a fault in the model. */
static void show_unfired(void)
{
    qsort(transitions.rows, transitions.count, sizeof(Row *), compare_rows);
    for (size_t i = 0, shown = 0; i < transitions.count; i++) {
        if (transitions.rows[i]->count)
            continue;
        fputs(shown++ ? "  " : "\ntransitions that never fired\n  ", stderr);
        show_subject(transitions.rows[i]);
    }
}

static void free_table(Table *table)
{
    tdestroy(table->tree, free_row);
    free(table->rows);
}

static int finish(void)
{
    double total = 0;
    for (size_t i = 0; i < operators.count; i++)
        total += operators.rows[i]->seconds;
    show_table(&equations, "rewrites", "equation", total);
    fputc('\n', stderr);
    show_table(&operators, "calls", "operator", total);
    if (transitions.count) {
        fputc('\n', stderr);
        show_table(&transitions, "firings", "transition", total);
        show_unfired();
    }
    free_table(&equations);
    free_table(&operators);
    free_table(&transitions);
    return EXIT_SUCCESS;
}

const Report profile_report = {TRAM_EVENT_EQUATION_COST | TRAM_EVENT_OPERATOR_COST | TRAM_EVENT_TRANSITION_COST,
                               observe, finish};
