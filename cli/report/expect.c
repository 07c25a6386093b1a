/* --expect: lists and counts the reductions that gave something else. */
#include "cli/report/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RESULT_SHOWN = 200 }; /* bytes */

static struct {
    const char *expected;
    size_t reductions, misses;
    FILE *stream; /* writes the list */
    char *list;
    size_t list_length;
} tally;

void expect_open(const char *expected)
{
    tally.expected = expected;
    tally.stream = need(open_memstream(&tally.list, &tally.list_length));
}

static void observe(const TramEvent *event)
{
    tally.reductions++;
    if (strcmp(event->term, tally.expected) == 0)
        return;
    tally.misses++;
    int shown = terminal_fitting(event->term, RESULT_SHOWN);
    fprintf(tally.stream, "%s:%u:%u: expected %s, but got (%.*s%s):%s\n", event->file, event->line, event->column,
            tally.expected, shown, event->term, event->term[shown] ? "..." : "", event->sort);
}

static int finish(void)
{
    fclose(tally.stream);
    fputs(tally.list, stderr);
    free(tally.list);
    fprintf(stderr, "%s%zu of %zu reduction%s gave something other than %s%s\n",
            terminal_colour(tally.misses ? COLOUR_BAD : COLOUR_GOOD), tally.misses, tally.reductions,
            tally.reductions == 1 ? "" : "s", tally.expected, terminal_colour(COLOUR_PLAIN));
    return tally.misses ? EXIT_UNEXPECTED : EXIT_SUCCESS;
}

const Report expect_report = {TRAM_EVENT_RESULT, observe, finish};
