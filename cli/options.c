#include "cli/options.h"

#include "cli/ending.h"
#include "cli/terminal.h"
#include "tram/dialogue.h"
#include "worker/launcher.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIELD(name) offsetof(Options, name)

static const char *option_policy(void *field, const char *argument)
{
    bool paper = strcmp(argument, "paper") == 0;
    *(Policy *)field = paper ? POLICY_PAPER : POLICY_HEARTBEAT;
    return paper || strcmp(argument, "heartbeat") == 0 ? NULL : "'heartbeat' or 'paper'";
}

/* Its field is the whole host since, like Maude's other flags, it means that language. */
static const char *option_seed(void *field, const char *argument)
{
    char *end;
    unsigned long long seed = strtoull(argument, &end, 10);
    if (!isdigit((unsigned char)*argument) || *end || seed > UINT32_MAX)
        return "a whole number below 2^32";
    TramHost *host = field;
    host->random_seed = (uint32_t)seed;
    if (!host->language)
        host->language = "maude";
    return NULL;
}

static const Option run_options[] = {
    {"i", NULL, option_flag, FIELD(interactive), "run the files, and then give the prompt"},
    {"interpret", NULL, option_flag, FIELD(host.interpret), "never build native code"},
    {"language", "NAME", option_language, FIELD(host.language),
     "read - and files of other suffixes as cafeobj, obj3, maude, hocl or rec"},
    PLACEMENT_OPTIONS(FIELD(placement)),
    {"pool", "FILE", option_text, FIELD(pool), "run in the pool whose socket is FILE"},
    {"survive", NULL, option_flag, FIELD(job.survive), "go on when a rank dies or stops, and do its work again"},
    {"patience", "SECONDS", option_seconds, FIELD(patience),
     "with --survive, give up on a rank after so long a silence (3)"},
    {"checkpoint", "FOLDER", option_text, FIELD(job.checkpoint_folder),
     "save long searches there, and resume those that were saved"},
    {"no-auto-fork", NULL, option_flag, FIELD(job.scheduling.only_marked_forks),
     "fork only where a strategy has braces"},
    {"policy", "NAME", option_policy, FIELD(job.scheduling.policy),
     "offer forks at a 'heartbeat', or ask at each as in the 'paper'"},
    {"masters", "N", option_count, FIELD(job.scheduling.masters), "share the master's work among N ranks (one in 32)"},
    LIMIT_OPTIONS(FIELD(host)),
    {"separately", NULL, option_flag, FIELD(job.separately), "give each file modules of its own"},
    {"expect", "TERM", option_text, FIELD(reports.expected), "list and count the reductions that give anything else"},
    {"json", NULL, option_flag, FIELD(reports.json), "write a line of JSON for each result, and no transcript"},
    {"quiet", NULL, option_flag, FIELD(host.quiet), "write the answers without their inputs and statistics"},
    {"color", "[WHEN]", option_when, FIELD(colour), "use colour: always, never, or auto (on a terminal)"},
    {"progress", "[WHEN]", option_when, FIELD(reports.progress), "show a progress line: always, never or auto"},
    {"dot", "FILE", option_graph, FIELD(reports.graph_path), "write the state graph of each search for Graphviz"},
    {"trace", NULL, option_flag, FIELD(host.trace), "show each rewrite or reaction, as 'set trace on' does"},
    {"profile", NULL, option_flag, FIELD(reports.profile), "list the equations and operators where the time goes"},
    {"stats", NULL, option_flag, FIELD(reports.statistics), "show what each rank, search and tuple partition did"},
    {"timeline", "FILE", option_text, FIELD(timeline_path), "write what each rank did when, as a trace for Perfetto"},
    {"random-seed", "N", option_seed, FIELD(host), "read Maude, and give its 'random' this seed (0)"},
    {"batch", NULL, NULL, 0, "accepted as CafeOBJ's -batch; tram always behaves so"},
    {"q", NULL, NULL, 0, "accepted as CafeOBJ's -q; tram reads no start-up file"},
    {"version", NULL, option_flag, FIELD(version), "show the version"},
    {0},
};

static const Usage run_usage = {
    .command = "tram",
    .opening = "Usage: tram [--ranks N] [OPTION]... [FILE]...\n"
               "       mpirun -n RANKS tram [OPTION]... FILE...\n"
               "       tram check [OPTION]... FILE...\n"
               "       tram bench [OPTION]... FILE|FOLDER...\n"
               "       tram pool [status|stop] --socket FILE [OPTION]...\n"
               "       tram serve [OPTION]...\n"
               "       tram lsp [OPTION]... [FILE]...\n"
               "       tram --cafeobj-backend [OPTION]...\n"
               "Run CafeOBJ, OBJ3, Maude, HOCL and REC files in order, until the first error.\n"
               "The FILE - is standard input. With no FILE, read a pipe or give a prompt.\n"
               "'check' reports every error, and reduces nothing.\n",
    .options = run_options,
    .released = "i interpret language no-auto-fork policy masters max-rewrites timeout max-memory separately expect "
                "json quiet color progress dot profile stats timeline batch q version help",
    .closing = "Exit status: 0 if every command ran, 1 after an error, 2 for a wrong command line;\n"
               "3, 4 and 5 at the limits on rewrites, time and memory; 6 if the output could not be written;\n"
               "7 if a result was not the one expected, or there was none.\n",
};

static const char *prompt_conflict(const Options *options, World world)
{
    if (world.size > 1)
        return "several ranks: start tram without mpirun";
    if (options->host.language && !dialogue_has_commands(options->host.language))
        return "REC, which has no commands";
    if (options_want_launcher(options) || options->pool)
        return options->pool ? "--pool" : "--ranks";
    if (options->job.separately)
        return "--separately";
    return options->reports.statistics ? "--stats" : options->timeline_path ? "--timeline" : NULL;
}

/* As in `tram < proof.cafe`. Under mpirun standard input is a pipe whatever the user did. */
static bool is_fed(World world)
{
    struct stat input;
    return world.size == 1 && fstat(STDIN_FILENO, &input) == 0 && (S_ISREG(input.st_mode) || S_ISFIFO(input.st_mode));
}

/* These are not in the table, so that they take no abbreviation from tram's own options and have none. */
static const char *const maude_flags[] = {"-no-banner",
                                          "-no-advise",
                                          "-always-advise",
                                          "-no-wrap",
                                          "-no-prelude",
                                          "-no-mixfix",
                                          "-ansi-color",
                                          "-no-ansi-color",
                                          "-tecla",
                                          "-no-tecla",
                                          "-interactive",
                                          "-print-to-stderr",
                                          "-allow-files",
                                          "-allow-dir",
                                          "-allow-processes",
                                          "-trust",
                                          NULL};

/* Whoever gives one means Maude, and it does nothing more than say so. */
static void accept_maude_flags(int count, char **arguments)
{
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++)
        for (const char *const *flag = maude_flags; *flag; flag++)
            if (strcmp(arguments[i], *flag) == 0)
                arguments[i] = "--language=maude";
}

UsageOutcome options_read(Options *options, int count, char **arguments)
{
    *options = (Options){.host = terminal_host(), .patience = PATIENCE_SECONDS};
    int first;
    accept_maude_flags(count, arguments);
    UsageOutcome outcome = usage_read(&run_usage, options, count, arguments, &first);
    if (outcome != USAGE_RUN)
        return outcome;
    for (int i = first; i < count; i++)
        if (strcmp(arguments[i], "-") == 0)
            arguments[i] = STANDARD_INPUT_PATH;
    options->given = arguments;
    options->given_count = first;
    options->job.paths = (const char *const *)arguments + first;
    options->job.path_count = (size_t)(count - first);
    return USAGE_RUN;
}

UsageOutcome options_choose_input(Options *options, World world)
{
    if (options_want_launcher(options) && launcher_read().rank_variable)
        return usage_refuse(&run_usage, "--ranks starts ranks of its own: leave out mpirun or srun, or give --alone");
    if (options->pool && (options_want_launcher(options) || world.size > 1))
        return usage_refuse(&run_usage, "a pool has ranks of its own: leave out --ranks, --hostfile or mpirun");
    if (options->pool && options->timeline_path)
        return usage_refuse(&run_usage, "--timeline cannot be used with --pool, where ranks come and go");
    options->interactive |= !options->job.path_count && isatty(STDIN_FILENO);
    const char *conflict = options->interactive ? prompt_conflict(options, world) : NULL;
    if (conflict)
        return usage_refuse(&run_usage, "the prompt cannot be used with %s", conflict);
    if (options->job.path_count || options->interactive)
        return USAGE_RUN;

    static const char *const input[] = {STANDARD_INPUT_PATH};
    options->job.paths = input;
    options->job.path_count = 1;
    return is_fed(world) ? USAGE_RUN : usage_refuse(&run_usage, "no file to run; give - to read standard input");
}
