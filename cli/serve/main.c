/* The command line of `tram serve`. */
#include "cli/ending.h"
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
    .closing = "A limit ends only the request that passes it. Under mpirun a batch spreads over the ranks.\n",
};

int serve_main(Transport *transport, int count, char **arguments)
{
    World world = transport_world(transport);
    bool front = world.rank == RANK_FRONT;
    ServeSettings settings = {.host.memory_limit = tram_default_memory_limit(world.neighbours)};
    int first;
    UsageOutcome outcome = usage_read(&serve_usage, &settings, count, arguments, front, &first);
    if (outcome == USAGE_RUN && first < count)
        outcome = usage_refuse(&serve_usage, front, "unexpected '%s': files are loaded by requests", arguments[first]);
    if (outcome != USAGE_RUN)
        return usage_status(outcome);

    /* The other ranks read no files, and may be on hosts that lack the folder. */
    char *root = front && settings.root ? realpath(settings.root, NULL) : NULL;
    if (front && settings.root && !root) {
        usage_refuse(&serve_usage, true, "cannot use '%s' as the root: %s", settings.root, strerror(errno));
        exit(EXIT_USAGE);
    }
    settings.root = root;
    if (!serve(transport, &settings, STDIN_FILENO, stdout))
        errx(EXIT_MEMORY, "error: there is not enough memory to start");
    terminal_flush();
    free(root);
    return EXIT_SUCCESS;
}
