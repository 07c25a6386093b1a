#include "cli/report/report.h"

#include <stdlib.h>
#include <unistd.h>

static const Report *reports[9]; /* in the order in which they end; then NULL */

static void observe(void *context, const TramEvent *event)
{
    (void)context;
    for (const Report **report = reports; *report; report++)
        if ((*report)->events & event->kind)
            (*report)->observe(event);
}

static void discard(void *context, const char *text, size_t length)
{
    (void)context, (void)text, (void)length;
}

void reports_open(const ReportOptions *options, TramHost *host, const Job *job, World world)
{
    bool progress = options->progress == WHEN_ALWAYS ||
                    (options->progress == WHEN_AUTOMATIC && !host->quiet && terminal_is_at(STDERR_FILENO));
    const Report *wanted[] = {progress ? &progress_report : NULL,
                              options->json ? &json_report : NULL,
                              options->graph_path ? &graph_report : NULL,
                              options->profile ? &profile_report : NULL,
                              options->statistics ? &searches_report : NULL,
                              options->statistics ? &partitions_report : NULL,
                              job->timeline ? &processes_report : NULL,
                              options->expected ? &expect_report : NULL};
    for (size_t i = 0, count = 0; i < sizeof wanted / sizeof *wanted; i++) {
        host->events |= wanted[i] ? wanted[i]->events : 0;
        if (wanted[i] && world.rank == RANK_FRONT)
            reports[count++] = wanted[i];
    }
    host->observe = observe;
    if (options->json)
        host->write = discard;
    if (world.rank != RANK_FRONT)
        return;

    if (progress)
        progress_open(host, job, (unsigned)world.size);
    if (options->expected)
        expect_open(options->expected);
    if (options->graph_path)
        graph_open(options->graph_path);
}

int reports_close(void)
{
    int status = EXIT_SUCCESS;
    for (const Report **report = reports; *report; report++) {
        int own = (*report)->close ? (*report)->close() : EXIT_SUCCESS;
        status = status ? status : own;
    }
    return status;
}
