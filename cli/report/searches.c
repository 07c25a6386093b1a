/* --stats: a line for each reduction that searched, with the size of its last search. */
#include "cli/memory.h"
#include "cli/report/report.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    char **items;
    size_t count;
} lines;

static void observe(const TramEvent *event)
{
    lines.items = need(reallocarray(lines.items, lines.count + 1, sizeof(char *)));
    lines.items[lines.count++] =
        formatted("%12zu %12zu %8zu  %s:%u", event->states, event->transitions, event->depth, event->file, event->line);
}

void searches_show(void)
{
    if (lines.count)
        fprintf(stderr, "\n%12s %12s %8s  %s\n", "states", "transitions", "depth", "search");
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(stderr, "%s\n", lines.items[i]);
        free(lines.items[i]);
    }
    free(lines.items);
}

const Report searches_report = {TRAM_EVENT_SEARCH, observe, NULL};
