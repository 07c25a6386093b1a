/* The `tram` command. Every rank runs it with the same arguments, and the front rank speaks for all. */
#include "cli/backend/backend.h"
#include "cli/bench/bench.h"
#include "cli/check.h"
#include "cli/ending.h"
#include "cli/options.h"
#include "cli/prompt/prompt.h"
#include "cli/ranks.h"
#include "cli/serve/serve.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int run(Link *link, Options *options)
{
    if (!options->host.memory_limit)
        options->host.memory_limit = tram_default_memory_limit(link_world(link).neighbours);
    FILE *timeline = NULL;
    options->job.timeline = options->timeline_path;
    if (options->timeline_path && !ranks_open_timeline(link, options->timeline_path, &timeline))
        return EXIT_OUTPUT;
    options->host.stop = ending_catch_signals();
    terminal_choose_colour(options->colour, link_world(link).size > 1);
    reports_open(&options->reports, &options->host, &options->job, link_world(link));

    if (options->interactive) {
        prompt_run(&options->host, &options->job);
        int verdict = reports_close(), status = ending_exit_status(TRAM_OK);
        return status ? status : verdict;
    }

    Statistics statistics;
    bool succeeded = worker_run(link, &options->host, &options->job, &statistics);
    terminal_flush();
    int verdict = reports_close();
    if (options->statistics)
        ranks_show_statistics(link, &statistics);
    if (options->timeline_path && !ranks_write_timeline(link, &statistics, options->timeline_path, timeline))
        verdict = EXIT_OUTPUT;
    free(statistics.intervals);
    int status = ending_exit_status(succeeded ? TRAM_OK : terminal_failure());
    return status ? status : verdict;
}

static int run_main(Link *link, int count, char **arguments)
{
    bool front = link_is_front(link);
    Options options;
    Request request = options_read(&options, count, arguments, link_world(link));
    if (request != REQUEST_RUN)
        return usage_status(request);
    if (!options.version)
        return run(link, &options);

    if (front)
        puts("tram " TRAM_VERSION);
    terminal_flush();
    return EXIT_SUCCESS;
}

/* Each is given the arguments from its own name on, and returns the exit status. */
static const struct {
    const char *name;
    int (*main)(Link *link, int count, char **arguments);
} subcommands[] = {
    {"bench", bench_main},
    {"check", check_main},
    {"run", run_main},
    {"serve", serve_main},
    {"--cafeobj-backend", backend_main},
};

static int dispatch(Link *link, int count, char **arguments)
{
    for (size_t i = 0; count > 1 && i < sizeof subcommands / sizeof *subcommands; i++)
        if (strcmp(arguments[1], subcommands[i].name) == 0)
            return subcommands[i].main(link, count - 1, arguments + 1);
    return run_main(link, count, arguments);
}

int main(int count, char **arguments)
{
    Link *link = link_open();
    int status = dispatch(link, count, arguments);
    link_close(link);
    return status;
}
