/* The command line of `tram --cafeobj-backend`. */
#include "cli/backend/backend.h"
#include "cli/ending.h"
#include "cli/terminal.h"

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
    .closing = "The shim share/tram/tram.lisp starts it, with the options in $TRAM_OPTIONS.\n",
};

int backend_main(Link *link, int count, char **arguments)
{
    bool front = link_is_front(link);
    TramHost settings = {0};
    int first;
    Request request = usage_read(&backend_usage, &settings, count, arguments, front, &first);
    if (request == REQUEST_RUN && first < count)
        request = usage_refuse(&backend_usage, front, "unexpected '%s': CafeOBJ sends the modules", arguments[first]);
    if (request != REQUEST_RUN)
        return usage_status(request);
    if (front && !backend_serve(&settings, stdin, stdout))
        errx(EXIT_MEMORY, "error: there is not enough memory to start");
    terminal_flush();
    return EXIT_SUCCESS;
}
