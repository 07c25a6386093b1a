#include "cli/options.h"

#include "cli/terminal.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { OPTION_INTERPRET = 256, OPTION_SEPARATELY, OPTION_STATS, OPTION_VERSION, OPTION_IGNORED };

static const struct option known_options[] = {
    {"interpret", no_argument, NULL, OPTION_INTERPRET},
    {"separately", no_argument, NULL, OPTION_SEPARATELY},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"batch", no_argument, NULL, OPTION_IGNORED},
    {0},
};

void options_show_help(void)
{
    fputs("Usage: tram [OPTION]... FILE...\n"
          "       mpirun -n RANKS tram [OPTION]... FILE...\n"
          "Run CafeOBJ files in order, until the first error. The FILE - is standard input.\n"
          "\n"
          "  --interpret     never build native code\n"
          "  --separately    give each file modules of its own\n"
          "  --stats         show on standard error what each rank did\n"
          "  -batch, -q      accepted as CafeOBJ does; tram always behaves so\n"
          "  -h, --help      show this help\n"
          "  --version       show the version\n"
          "\n"
          "Exit status: 0 if every command ran, 1 after an error, 2 for a wrong command line.\n",
          stdout);
}

static Options refuse(const char *reason, bool speak)
{
    if (speak)
        fprintf(stderr, "%sTry 'tram --help'.\n", reason);
    return (Options){.request = REQUEST_INVALID};
}

Options options_read(int count, char **arguments, bool speak)
{
    Options options = {0};
    opterr = speak;
    /* CafeOBJ writes its long options with one dash. */
    for (int option; (option = getopt_long_only(count, arguments, "hq", known_options, NULL)) != -1;) {
        switch (option) {
        case OPTION_INTERPRET: options.interpret = true; break;
        case OPTION_SEPARATELY: options.job.separately = true; break;
        case OPTION_STATS: options.statistics = true; break;
        case OPTION_VERSION: return (Options){.request = REQUEST_VERSION};
        case 'h': return (Options){.request = REQUEST_HELP};
        case 'q':
        case OPTION_IGNORED: break;
        default: return refuse("", speak);
        }
    }
    if (optind == count)
        return refuse("tram: error: no file to run; give - to read standard input\n", speak);

    for (int i = optind; i < count; i++)
        if (strcmp(arguments[i], "-") == 0)
            arguments[i] = STANDARD_INPUT_PATH;
    options.job.paths = (const char *const *)arguments + optind;
    options.job.path_count = (size_t)(count - optind);
    return options;
}
