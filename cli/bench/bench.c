#include "cli/bench/bench.h"

#include "cli/bench/measure.h"
#include "cli/bench/record.h"
#include "cli/ending.h"
#include "cli/terminal.h"
#include "tram/dialogue.h"
#include "worker/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_REGRESSION = 8, MOST_RUNS = 1000000, MOST_RANKS = 1000000 };

typedef enum { FORMAT_CSV, FORMAT_JSON, FORMAT_HTML, FORMAT_COUNT } Format;

static const struct {
    const char *name;
    BatchWriter *write;
} formats[] = {{"csv", write_csv}, {"json", write_json}, {"html", write_page}};

typedef struct {
    bool wanted;
    const char *path; /* NULL for standard output */
    FILE *file;
} Output;

typedef struct {
    Method method;
    Output outputs[FORMAT_COUNT];
    const char *baseline;
    When progress;
} Settings;

static const char *option_warm_ups(void *field, const char *argument)
{
    uint64_t *count = field;
    *count = 0;
    bool good = strcmp(argument, "0") == 0 || (!option_count(count, argument) && *count <= MOST_RUNS);
    return good ? NULL : "a whole number from 0 to 1000000";
}

static const char *option_repeats(void *field, const char *argument)
{
    return option_warm_ups(field, argument) || !*(uint64_t *)field ? "a whole number from 1 to 1000000" : NULL;
}

static int fewer_first(const void *left, const void *right)
{
    return (int)*(const unsigned *)left - (int)*(const unsigned *)right;
}

static const char *option_ranks(void *field, const char *argument)
{
    static const char expected[] = "up to 32 different numbers of ranks, such as 1,2,4";
    RankCounts *ranks = field;
    ranks->count = 0;
    for (char *end; *argument || !ranks->count; argument = end + strspn(end, ", ")) {
        unsigned long count = strtoul(argument, &end, 10);
        if (!isdigit((unsigned char)*argument) || count == 0 || count > MOST_RANKS || ranks->count == MOST_RANK_COUNTS)
            return expected;
        ranks->items[ranks->count++] = (unsigned)count;
    }
    qsort(ranks->items, ranks->count, sizeof *ranks->items, fewer_first);
    for (size_t i = 1; i < ranks->count; i++)
        if (ranks->items[i] == ranks->items[i - 1])
            return expected;
    return NULL;
}

static const char *option_percent(void *field, const char *argument)
{
    char *end;
    *(double *)field = strtod(argument, &end) / 100;
    return isdigit((unsigned char)*argument) && (!*end || strcmp(end, "%") == 0) ? NULL : "a percentage, such as 10";
}

static const char *option_output(void *field, const char *argument)
{
    *(Output *)field = (Output){true, .path = argument && strcmp(argument, "-") != 0 ? argument : NULL};
    return argument && dialogue_is_specification(argument) ? "a file that is not a specification" : NULL;
}

#define FIELD(name) offsetof(Settings, name)

static const Option bench_options[] = {
    {"warmup", "N", option_warm_ups, FIELD(method.warm_ups), "runs that are not timed, which fill the cache (1)"},
    {"repeat", "N", option_repeats, FIELD(method.repeats), "runs that are timed (5)"},
    {"timeout", "SECONDS", option_seconds, FIELD(method.time_limit), "the limit for each run (60)"},
    {"ranks", "LIST", option_ranks, FIELD(method.ranks), "numbers of ranks to compare, such as 1,2,4 (1)"},
    {"interpret", NULL, option_flag, FIELD(method.interpret), "never build native code"},
    {"csv", "[FILE]", option_output, FIELD(outputs[FORMAT_CSV]), "write CSV, in place of the table or to FILE"},
    {"json", "[FILE]", option_output, FIELD(outputs[FORMAT_JSON]), "write one JSON document, likewise"},
    {"html", "[FILE]", option_output, FIELD(outputs[FORMAT_HTML]), "write one page with plots, likewise"},
    {"baseline", "FILE", option_text, FIELD(baseline), "flag what is slower than in this JSON, or now fails"},
    {"tolerance", "PERCENT", option_percent, FIELD(method.tolerance), "how much slower is not yet a regression (10)"},
    {"progress", "[WHEN]", option_when, FIELD(progress), "show a progress bar: always, never or auto"},
    {0},
};

static const Usage bench_usage = {
    .command = "tram bench",
    .opening = "Usage: tram bench [OPTION]... FILE|FOLDER...\n"
               "Time each specification, and check its answers against NAME.expected where there is one.\n",
    .options = bench_options,
    .released = "warmup repeat timeout ranks interpret csv json html baseline tolerance progress help",
    .closing = "Exit status: 0 if every benchmark ran; 8 after a regression, else 1 if one failed, timed out or gave\n"
               "a wrong answer; 2 for a wrong command line or baseline; 6 if the results could not be written.\n",
};

static UsageOutcome gather(Paths *paths, char **operands, int count)
{
    if (count == 0)
        return usage_refuse(&bench_usage, "no file or folder to time");
    for (char **operand = operands; operand < operands + count; operand++) {
        const char *dot = strrchr(*operand, '.');
        struct stat status;
        bool exists = stat(*operand, &status) == 0, folder = exists && S_ISDIR(status.st_mode);
        for (Format format = 0; dot && !folder && format < FORMAT_COUNT; format++)
            if (strcmp(dot + 1, formats[format].name) == 0)
                return usage_refuse(&bench_usage, "%s is not a specification; to write it, give --%s=%s", *operand,
                                    dot + 1, *operand);
        if (strcmp(*operand, "-") == 0 || (exists && !folder && !S_ISREG(status.st_mode)))
            return usage_refuse(&bench_usage, "%s is not a plain file, so it cannot be run again", *operand);
        paths_gather(paths, *operand);
    }
    return paths->count ? USAGE_RUN : usage_refuse(&bench_usage, "there is no .cafe, .mod, .obj or .rec file");
}

static bool is_covered(const json_t *baseline, const Paths *paths, const RankCounts *ranks)
{
    for (size_t i = 0; i < paths->count * ranks->count; i++)
        if (baseline_median(baseline, paths->items[i / ranks->count], ranks->items[i % ranks->count]) > 0)
            return true;
    return false;
}

static bool refuse_output(const Output *output)
{
    fprintf(stderr, "%s: error: cannot write the results: %s\n", output->path, strerror(errno));
    return false;
}

/* A wrong path is found before the batch starts, and old results stay until there are new ones. */
static bool open_outputs(Output *outputs)
{
    for (Output *output = outputs; output < outputs + FORMAT_COUNT; output++)
        if (output->path && !(output->file = fopen(output->path, "ae")))
            return refuse_output(output);
    return true;
}

static bool write_outputs(const Output *outputs, const Batch *batch)
{
    bool written = true;
    BatchWriter *shown = write_table;
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        const Output *output = &outputs[format];
        if (output->wanted && !output->file)
            shown = formats[format].write;
        if (!output->file)
            continue;
        /* EINVAL is for a pipe or a device, which holds nothing old. */
        bool emptied = ftruncate(fileno(output->file), 0) == 0 || errno == EINVAL;
        if (emptied)
            formats[format].write(output->file, batch);
        if (!emptied || fflush(output->file) != 0 || ferror(output->file))
            written = refuse_output(output);
        fclose(output->file);
    }
    shown(stdout, batch);
    terminal_flush();
    return written;
}

static int verdict_on(const Batch *batch)
{
    int status = EXIT_SUCCESS;
    for (const Row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        if (row->regressed)
            return EXIT_REGRESSION;
        status = row_has_figures(row) ? status : EXIT_FAILURE;
    }
    return status;
}

static int run_batch(Settings *settings, const Paths *paths, const json_t *baseline)
{
    if (baseline && !is_covered(baseline, paths, &settings->method.ranks))
        return usage_status(
            usage_refuse(&bench_usage, "%s has no time for any of these paths at these ranks", settings->baseline));
    if (!open_outputs(settings->outputs))
        return EXIT_OUTPUT;

    Batch batch = {.method = settings->method};
    ending_catch_signals();
    batch_measure(&batch, paths,
                  settings->progress == WHEN_ALWAYS ||
                      (settings->progress == WHEN_AUTOMATIC && terminal_is_at(STDERR_FILENO)));
    if (baseline)
        baseline_compare(baseline, &batch);
    bool written = !batch.row_count || write_outputs(settings->outputs, &batch);
    int verdict = written ? verdict_on(&batch) : EXIT_OUTPUT;
    batch_free(&batch);
    int status = ending_exit_status(TRAM_OK);
    return status ? status : verdict;
}

static UsageOutcome read_settings(Settings *settings, int count, char **arguments, int *first)
{
    *settings = (Settings){.method = {.warm_ups = 1, .repeats = 5, .time_limit = 60, {{1}, 1}, .tolerance = 0.1}};
    UsageOutcome outcome = usage_read(&bench_usage, settings, count, arguments, first);
    if (outcome != USAGE_RUN)
        return outcome;
    if (launcher_read().rank_variable)
        return usage_refuse(&bench_usage, "this starts ranks of its own: leave out mpirun, and give --ranks");
    launcher_clear_environment();
    int shown = 0;
    for (Format format = 0; format < FORMAT_COUNT; format++)
        shown += settings->outputs[format].wanted && !settings->outputs[format].path;
    if (shown > 1)
        return usage_refuse(&bench_usage, "standard output takes one format; give the others as in --html=FILE");
    return USAGE_RUN;
}

int bench_main(int count, char **arguments)
{
    Settings settings;
    Paths paths = {0};
    int first;
    UsageOutcome outcome = read_settings(&settings, count, arguments, &first);
    if (launcher_made_spare_copy())
        return EXIT_SUCCESS;
    if (outcome == USAGE_RUN)
        outcome = gather(&paths, arguments + first, count - first);
    json_t *baseline = NULL;
    if (outcome == USAGE_RUN && settings.baseline && !(baseline = baseline_read(settings.baseline)))
        outcome = USAGE_INVALID;

    int status = outcome == USAGE_RUN ? run_batch(&settings, &paths, baseline) : usage_status(outcome);
    json_decref(baseline);
    paths_free(&paths);
    return status;
}
