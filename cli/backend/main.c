/* The command line of `tram --cafeobj-backend`. */
#include "cli/backend/backend.h"
#include "cli/ending.h"
#include "cli/terminal.h"
#include "worker/launcher.h"

#include <err.h>
#include <stdlib.h>

static const Option backend_options[] = {
    {"interpret", NULL, option_flag, offsetof(TramHost, interpret), "never build native code"},
    LIMIT_OPTIONS(0),
    {0},
};

static const Usage backend_usage = {
    .command = "tram --cafeobj-backend",
    .opening = "Usage: tram --cafeobj-backend [OPTION]...\n"
               "Reduce terms for CafeOBJ's 'tram' command, over standard input and output.\n",
    .options = backend_options,
    .released = "interpret max-rewrites timeout max-memory help",
    .closing = "The shim share/tram/tram.lisp starts it, with the options in $TRAM_OPTIONS.\n",
};

int backend_main(int count, char **arguments)
{
    TramHost settings = {0};
    int first;
    UsageOutcome outcome = usage_read(&backend_usage, &settings, count, arguments, &first);
    if (outcome == USAGE_RUN && first < count)
        outcome = usage_refuse(&backend_usage, "unexpected '%s': CafeOBJ sends the modules", arguments[first]);
    if (launcher_made_spare_copy())
        return EXIT_SUCCESS;
    if (outcome != USAGE_RUN)
        return usage_status(outcome);
    if (!backend_serve(&settings, stdin, stdout))
        errx(EXIT_MEMORY, "error: there is not enough memory to start");
    terminal_flush();
    return EXIT_SUCCESS;
}
