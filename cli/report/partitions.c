/* --stats: a line for each partition of tuples that a run of processes used. */
#include "cli/memory.h"
#include "cli/report/report.h"

#include <inttypes.h>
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
        formatted("%-16s %-16s %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %6" PRIu64 "  %s:%u",
                  event->subject, event->sort, event->tuples, event->count, event->lookups, event->touched,
                  event->moves, event->file, event->line);
}

static int show(void)
{
    if (lines.count)
        fprintf(stderr, "%-16s %-16s %10s %10s %10s %10s %6s  %s\n", "partition", "structure", "size", "actions",
                "lookups", "touched", "moves", "run");
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(stderr, "%s\n", lines.items[i]);
        free(lines.items[i]);
    }
    if (lines.count)
        fputs("\n", stderr);
    free(lines.items);
    return EXIT_SUCCESS;
}

const Report partitions_report = {TRAM_EVENT_PARTITION, observe, show};
