/* --expect: lists and counts the reductions that gave something else. */
#include "cli/memory.h"
#include "cli/report/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RESULT_SHOWN = 200 }; /* bytes */

static struct {
    const char *expected;
    size_t reductions, misses;
    Buffer list;
} tally;

void expect_open(const char *expected)
{
    tally.expected = expected;
    buffer_open(&tally.list);
}

static void observe(const TramEvent *event)
{
    tally.reductions++;
    if (strcmp(event->term, tally.expected) == 0)
        return;
    tally.misses++;
    int shown = terminal_fitting(event->term, RESULT_SHOWN);
    fprintf(tally.list.stream, "%s:%u:%u: expected %s, but got (%.*s%s):%s\n", event->file, event->line, event->column,
            tally.expected, shown, event->term, event->term[shown] ? "..." : "", event->sort);
}

static int finish(void)
{
    char *list = buffer_close(&tally.list, true);
    fputs(list, stderr);
    free(list);
    /* A proof whose reductions were all commented out, or left unread, has proved nothing. */
    if (!tally.reductions) {
        fprintf(stderr, "%sexpected %s, but nothing was reduced%s\n", terminal_colour(COLOUR_BAD), tally.expected,
                terminal_colour(COLOUR_PLAIN));
        return EXIT_UNEXPECTED;
    }
    fprintf(stderr, "%s%zu of %zu reduction%s gave something other than %s%s\n",
            terminal_colour(tally.misses ? COLOUR_BAD : COLOUR_GOOD), tally.misses, tally.reductions,
            tally.reductions == 1 ? "" : "s", tally.expected, terminal_colour(COLOUR_PLAIN));
    return tally.misses ? EXIT_UNEXPECTED : EXIT_SUCCESS;
}

const Report expect_report = {TRAM_EVENT_RESULT, observe, finish};
