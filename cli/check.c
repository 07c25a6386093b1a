#include "cli/check.h"

#include "cli/ending.h"
#include "cli/memory.h"
#include "cli/terminal.h"
#include "tram/dialogue.h"
#include "worker/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    TramHost host;
    When colour;
    bool separately, quiet, proofs;
    void (*show)(void *context, const TramDiagnostic *diagnostic);
    size_t errors, warnings;
} Check;

static const Option check_options[] = {
    {"language", "NAME", option_language, offsetof(Check, host.language),
     "read - and files of other suffixes as cafeobj, obj3 or rec"},
    {"separately", NULL, option_flag, offsetof(Check, separately), "give each file modules of its own"},
    {"proofs", NULL, option_flag, offsetof(Check, proofs),
     "also warn of the faults of proof scores, such as a missing case"},
    {"quiet", NULL, option_flag, offsetof(Check, quiet), "leave out the count of errors and warnings"},
    {"color", "[WHEN]", option_when, offsetof(Check, colour), "use colour: always, never, or auto (on a terminal)"},
    {0},
};

static const Usage check_usage = {
    .command = "tram check",
    .opening = "Usage: tram check [OPTION]... FILE...\n"
               "Report every error in the files, and reduce nothing. The FILE - is standard input.\n",
    .options = check_options,
    .released = "language separately quiet color help",
    .closing = "Exit status: 0 if there is no error, 1 if there is one, 2 for a wrong command line.\n",
};

static void count_and_show(void *context, const TramDiagnostic *diagnostic)
{
    Check *check = context;
    check->errors += diagnostic->severity == TRAM_ERROR;
    check->warnings += diagnostic->severity == TRAM_WARNING;
    check->show(NULL, diagnostic);
}

static void check_files(const Check *check, char *const *paths, int count)
{
    Tram *tram = need(tram_new(&check->host));
    tram_only_check(tram);
    if (check->proofs)
        tram_audit(tram);
    for (int i = 0; i < count; i++)
        tram_run_file(tram, strcmp(paths[i], "-") == 0 ? STANDARD_INPUT_PATH : paths[i]);
    if (check->proofs)
        tram_conclude_audit(tram);
    tram_free(tram);
}

int check_main(int count, char **arguments)
{
    Check check = {.host = terminal_host()};
    int first;
    UsageOutcome outcome = usage_read(&check_usage, &check, count, arguments, &first);
    if (outcome == USAGE_RUN && first == count)
        outcome = usage_refuse(&check_usage, "no file to check; give - to read standard input");
    if (launcher_made_spare_copy())
        return EXIT_SUCCESS;
    if (outcome != USAGE_RUN)
        return usage_status(outcome);

    terminal_choose_colour(check.colour);
    check.show = check.host.diagnose;
    check.host.context = &check;
    check.host.diagnose = count_and_show;
    check.host.write = NULL;
    check.host.interpret = true;
    for (int step = check.separately ? 1 : count - first; first < count; first += step)
        check_files(&check, arguments + first, step);

    if (!check.quiet)
        fprintf(stderr, "%s%zu error%s, %zu warning%s%s\n", terminal_colour(check.errors ? COLOUR_BAD : COLOUR_GOOD),
                check.errors, check.errors == 1 ? "" : "s", check.warnings, check.warnings == 1 ? "" : "s",
                terminal_colour(COLOUR_PLAIN));
    return ending_exit_status(check.errors ? terminal_failure() : TRAM_OK);
}
