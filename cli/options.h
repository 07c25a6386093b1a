/* The options of a run. A subcommand keeps a table of its own. */
#pragma once
#include "cli/launcher/hosts.h"
#include "cli/report/report.h"
#include "cli/usage.h"
#include "worker/worker.h"

typedef struct {
    Job job;
    TramHost host; /* the terminal's, with the settings that options give it */
    ReportOptions reports;
    When colour;
    const char *timeline_path;
    bool interactive;
    bool version;
    Placement placement;
    const char *pool;   /* its socket */
    double patience;    /* in seconds */
    char *const *given; /* the command line up to its first file */
    int given_count;
} Options;

/* The job's paths point into `arguments`. */
UsageOutcome options_read(Options *options, int count, char **arguments);
/* Decides between the files, standard input and the prompt, which needs the number of ranks. */
UsageOutcome options_choose_input(Options *options, World world);

static inline bool options_want_launcher(const Options *options)
{
    return options->placement.ranks || options->placement.hostfile;
}

static inline bool options_want_statistics(const Options *options)
{
    return options->reports.statistics || options->timeline_path;
}
