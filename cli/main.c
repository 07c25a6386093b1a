/* The `tram` command. Every rank runs it with the same arguments, and the front rank speaks for all. */
#include "cli/backend/backend.h"
#include "cli/bench/bench.h"
#include "cli/check.h"
#include "cli/ending.h"
#include "cli/launch.h"
#include "cli/launcher/launcher.h"
#include "cli/lsp/lsp.h"
#include "cli/options.h"
#include "cli/pool/command.h"
#include "cli/pool/ranks.h"
#include "cli/prompt/prompt.h"
#include "cli/ranks.h"
#include "cli/serve/serve.h"
#include "cli/terminal.h"
#include "worker/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Outcome run_here(Transport *transport, const Options *options)
{
    Statistics statistics;
    bool succeeded = worker_run(transport, &options->host, &options->job, &statistics);
    terminal_flush();
    Outcome outcome = {.status = ending_status_of(succeeded ? TRAM_OK : terminal_failure())};
    if (options_want_statistics(options))
        outcome.statistics = transport_gather(transport, ranks_row(transport, &statistics));
    free(statistics.intervals);
    return outcome;
}

/* One rank on this host, which no other need outlive, is this very process. */
static bool needs_launcher(const Options *options)
{
    return options->placement.ranks > 1 || (options->placement.ranks && options->job.survive);
}

static int run(Transport *transport, Options *options)
{
    if (options_want_launcher(options) && !placement_settle(&options->placement, 0))
        return EXIT_USAGE;
    if (!options->host.memory_limit)
        options->host.memory_limit = tram_default_memory_limit(transport_world(transport).neighbours);
    FILE *timeline = NULL;
    options->job.timeline = options->timeline_path;
    if (options->timeline_path && !ranks_open_timeline(transport, options->timeline_path, &timeline))
        return EXIT_OUTPUT;
    options->host.stop = ending_catch_signals();
    terminal_choose_colour(options->colour);
    reports_open(&options->reports, &options->host, &options->job, transport_world(transport));

    if (options->interactive) {
        prompt_run(&options->host, &options->job);
        int verdict = reports_close(), status = ending_exit_status(TRAM_OK);
        return status ? status : verdict;
    }

    Outcome outcome = options->pool             ? pool_submit(options)
                      : needs_launcher(options) ? launcher_run(options)
                                                : run_here(transport, options);
    hosts_free(&options->placement.hosts);
    int verdict = reports_close();
    if (options->reports.statistics && outcome.statistics.first)
        ranks_show_statistics(outcome.statistics);
    if (options->reports.statistics)
        searches_show();
    if (timeline && !ranks_write_timeline(outcome.statistics, options->timeline_path, timeline))
        verdict = EXIT_OUTPUT;
    queue_clear(&outcome.statistics);
    int status = ending_exit_with(outcome.status);
    return status ? status : verdict;
}

static int show_version(void)
{
    if (!launcher_made_spare_copy())
        puts("tram " TRAM_VERSION);
    terminal_flush();
    return EXIT_SUCCESS;
}

static int run_main(int count, char **arguments)
{
    Options options;
    UsageOutcome outcome = options_read(&options, count, arguments);
    if (outcome == USAGE_HELP)
        return EXIT_SUCCESS;
    if (outcome == USAGE_RUN && options.version)
        return show_version();

    /* A rank with a wrong command line joins too. If it left now, mpirun might end rank 0 before that had said why. */
    Transport *transport = launch_join(count, arguments);
    if (outcome == USAGE_RUN)
        outcome = options_choose_input(&options, transport_world(transport));
    if (outcome == USAGE_RUN && options.job.survive)
        transport = transport_guard(transport, options.patience);
    int status = outcome == USAGE_RUN ? run(transport, &options) : usage_status(outcome);
    transport_close(transport);
    return status;
}

/* Each is given the arguments from its own name on, and returns the exit status. */
static const struct {
    const char *name;
    int (*main)(int count, char **arguments);
} subcommands[] = {
    {"bench", bench_main},
    {"check", check_main},
    {"lsp", lsp_main},
    {"pool", pool_main},
    {"run", run_main},
    {"serve", serve_main},
    {"--cafeobj-backend", backend_main},
    {RANK_COMMAND, launcher_rank_main},
    {POOL_RANK_COMMAND, pool_rank_main},
};

int main(int count, char **arguments)
{
    ending_catch_processor_limit();
    for (size_t i = 0; count > 1 && i < sizeof subcommands / sizeof *subcommands; i++)
        if (strcmp(arguments[1], subcommands[i].name) == 0)
            return subcommands[i].main(count - 1, arguments + 1);
    return run_main(count, arguments);
}
