/* --stats: a line for each reduction that searched, with the size of its last search. */
#include "cli/memory.h"
#include "cli/report/report.h"
#include "cli/report/table.h"

#include <stdio.h>

static Table table;

static void observe(const TramEvent *event)
{
    char *row =
        formatted("%12zu %12zu %8zu  %s:%u", event->states, event->transitions, event->depth, event->file, event->line);
    table_add_row(&table, row);
}

void searches_show(void)
{
    if (table.count)
        fprintf(stderr, "\n%12s %12s %8s  %s\n", "states", "transitions", "depth", "search");
    table_drain(&table);
}

const Report searches_report = {TRAM_EVENT_SEARCH, observe, NULL};
