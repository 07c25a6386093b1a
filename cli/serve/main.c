/* The command line of `tram serve`. */
#include "cli/ending.h"
#include "cli/launch.h"
#include "cli/serve/serve.h"
#include "cli/terminal.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FIELD(name) offsetof(ServeSettings, name)

static const Option serve_options[] = {
    {"root", "FOLDER", option_text, FIELD(root), "let requests read the files below FOLDER"},
    {"interpret", NULL, option_flag, FIELD(host.interpret), "never build native code"},
    {"language", "NAME", option_language, FIELD(host.language),
     "read text as cafeobj, obj3 or rec, unless its name tells"},
    LIMIT_OPTIONS(FIELD(host)),
    {0},
};

static const Usage serve_usage = {
    .command = "tram serve",
    .opening = "Usage: tram serve [OPTION]...\n"
               "Answer JSON-RPC 2.0 requests, one a line, from standard input until it ends.\n",
    .options = serve_options,
    .released = "root interpret language max-rewrites timeout max-memory help",
    .closing = "A limit ends only the request that passes it. Under mpirun a batch spreads over the ranks.\n",
};

static int serve_on(Transport *transport, ServeSettings settings)
{
    World world = transport_world(transport);
    if (!settings.host.memory_limit)
        settings.host.memory_limit = tram_default_memory_limit(world.neighbours);

    /* The other ranks read no files, and may be on hosts that lack the folder. */
    char *root = NULL;
    if (world.rank == RANK_FRONT && settings.root && !(root = realpath(settings.root, NULL))) {
        usage_refuse(&serve_usage, "cannot use '%s' as the root: %s", settings.root, strerror(errno));
        exit(EXIT_USAGE);
    }
    settings.root = root;
    if (!serve(transport, &settings, STDIN_FILENO, stdout))
        errx(EXIT_MEMORY, "error: there is not enough memory to start");
    terminal_flush();
    free(root);
    return EXIT_SUCCESS;
}

int serve_main(int count, char **arguments)
{
    ServeSettings settings = {0};
    int first;
    UsageOutcome outcome = usage_read(&serve_usage, &settings, count, arguments, &first);
    if (outcome == USAGE_HELP)
        return EXIT_SUCCESS;
    if (outcome == USAGE_RUN && first < count)
        outcome = usage_refuse(&serve_usage, "unexpected '%s': files are loaded by requests", arguments[first]);

    Transport *transport = launch_join(count, arguments);
    int status = outcome == USAGE_RUN ? serve_on(transport, settings) : usage_status(outcome);
    transport_close(transport);
    return status;
}
