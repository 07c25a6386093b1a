/* --stats: a line for each partition of tuples that a run of processes used. */
#include "cli/memory.h"
#include "cli/report/report.h"
#include "cli/report/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Table table;

static void observe(const TramEvent *event)
{
    char *row = formatted("%-16s %-16s %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %6" PRIu64 "  %s:%u",
                          event->subject, event->sort, event->tuples, event->count, event->lookups, event->touched,
                          event->moves, event->file, event->line);
    table_add_row(&table, row);
}

static int show(void)
{
    if (!table.count)
        return EXIT_SUCCESS;
    fprintf(stderr, "%-16s %-16s %10s %10s %10s %10s %6s  %s\n", "partition", "structure", "size", "actions", "lookups",
            "touched", "moves", "run");
    table_drain(&table);
    fputs("\n", stderr);
    return EXIT_SUCCESS;
}

const Report partitions_report = {TRAM_EVENT_PARTITION, observe, show};
