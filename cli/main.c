/* The `tram` command. Every rank runs it with the same arguments, and the front rank speaks for all. */
#include "cli/options.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static void show_statistics(Link *link, const Statistics *own)
{
    World world = link_world(link);
    Statistics *all = resize(NULL, (size_t)world.size, sizeof *all);
    link_gather(link, own, all, sizeof *own);
    if (world.rank == RANK_FRONT) {
        fprintf(stderr, "%4s %14s %7s %7s %12s %11s %9s %9s %9s\n", "rank", "rewrites", "spans", "tasks", "bytes sent",
                "collections", "busy s", "waiting s", "idle s");
        for (RankId rank = 0; rank < world.size; rank++) {
            const Statistics *row = &all[rank];
            fprintf(stderr,
                    "%4d %14" PRIu64 " %7" PRIu64 " %7" PRIu64 " %12" PRIu64 " %11" PRIu64 " %9.3f %9.3f %9.3f\n", rank,
                    row->rewrites, row->spans, row->tasks, row->bytes_sent, row->collections, row->seconds[STATE_BUSY],
                    row->seconds[STATE_WAITING], row->seconds[STATE_IDLE]);
        }
    }
    free(all);
}

static int run(Link *link, const Options *options)
{
    TramHost host = terminal_host();
    host.interpret = options->interpret;
    host.memory_limit = tram_default_memory_limit(link_world(link).neighbours);

    Statistics statistics;
    bool succeeded = worker_run(link, &host, &options->job, &statistics);
    terminal_flush();
    if (options->statistics)
        show_statistics(link, &statistics);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int answer(const Options *options)
{
    if (options->request == REQUEST_INVALID)
        return EXIT_USAGE;
    if (options->request == REQUEST_HELP)
        options_show_help();
    else
        puts("tram " TRAM_VERSION);
    terminal_flush();
    return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    Link *link = link_open();
    bool front = link_world(link).rank == RANK_FRONT;
    Options options = options_read(count, arguments, front);

    int status = EXIT_SUCCESS;
    if (options.request == REQUEST_RUN)
        status = run(link, &options);
    else if (front)
        status = answer(&options);
    link_close(link);
    return status;
}
