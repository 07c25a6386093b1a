#include "cli/bench/measure.h"

#include "cli/bench/answers.h"
#include "cli/bench/cell.h"
#include "cli/bench/process.h"
#include "cli/ending.h"
#include "cli/memory.h"
#include "cli/terminal.h"
#include "cli/unicode.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { BAR_WIDTH = 20 };

typedef struct {
    Batch *batch;
    char *program; /* this one */
    bool show_progress;
    size_t rows_planned;
    Row *row;
    uint64_t run; /* of this row, from 0; the warm-ups come first */
} Measurer;

static void describe_machine(Batch *batch)
{
    strftime(batch->date, sizeof batch->date, "%FT%TZ", gmtime(&(time_t){time(NULL)}));
    cpu_set_t cores;
    batch->cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
    char *text = read_path("/proc/cpuinfo");
    const char *model = text ? strstr(text, "model name") : NULL;
    if (!model || sscanf(model, "model name : %127[^\n]", batch->processor) != 1)
        snprintf(batch->processor, sizeof batch->processor, "unknown processor");
    free(text);
}

static void draw_progress(void *context)
{
    const Measurer *measurer = context;
    if (!measurer->show_progress)
        return;
    const Method *method = &measurer->batch->method;
    bool warming = measurer->run < method->warm_ups;
    double of_row = (double)measurer->run / (double)(method->warm_ups + method->repeats);
    double done = ((double)measurer->batch->row_count + of_row) / (double)measurer->rows_planned;
    char bar[BAR_WIDTH + 1] = {0}, line[200];
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(done * BAR_WIDTH));
    char *name = printable(measurer->row->file);
    snprintf(line, sizeof line, "[%s] %zu/%zu %s %ju, -n %u: %s", bar, measurer->batch->row_count + 1,
             measurer->rows_planned, warming ? "warm-up" : "run",
             (uintmax_t)(measurer->run + 1 - (warming ? 0 : method->warm_ups)), measurer->row->ranks, name);
    terminal_show_status(line);
    free(name);
}

static Process run_once(Measurer *measurer)
{
    const Row *row = measurer->row;
    char ranks[sizeof "4294967295"];
    snprintf(ranks, sizeof ranks, "%u", row->ranks);
    /* Either program would give a meaning of its own to a path that starts so. */
    char *path = formatted("%s%s", *row->file == '-' || *row->file == ':' ? "./" : "", row->file);

    /* Open MPI 5 refuses the option --quiet, but lets the setting behind it pass. */
    char *launcher[] = {
        "mpirun", "--mca", "orte_execute_quiet", "1", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
        "-n",     ranks};
    char *own[] = {measurer->program, "run", path, measurer->batch->method.interpret ? "--interpret" : NULL, NULL};
    char *launched[(sizeof launcher + sizeof own) / sizeof(char *)];
    memcpy(mempcpy(launched, launcher, sizeof launcher), own, sizeof own);
    Process process =
        process_run(row->ranks > 1 ? launched : own, measurer->batch->method.time_limit, draw_progress, measurer);
    free(path);
    return process;
}

static void explain_failure(const Process *process, char message[MESSAGE_SIZE])
{
    const char *line = strstr(process->errors, ": error: ");
    if (line) {
        while (line > process->errors && line[-1] != '\n')
            line--;
        size_t length = strcspn(line, "\n");
        snprintf(message, MESSAGE_SIZE, "%.*s",
                 terminal_fitting(line, length < MESSAGE_SIZE ? length : MESSAGE_SIZE - 1), line);
    } else if (WIFSIGNALED(process->status)) {
        snprintf(message, MESSAGE_SIZE, "ended by a signal: %s", strsignal(WTERMSIG(process->status)));
    } else {
        snprintf(message, MESSAGE_SIZE, "exit status %d", WEXITSTATUS(process->status));
    }
}

static Outcome judge(const Process *process, const char *expected, double time_limit, char message[MESSAGE_SIZE])
{
    if (process->timed_out) {
        snprintf(message, MESSAGE_SIZE, "no end within %g s", time_limit);
        return OUTCOME_TIMEOUT;
    }
    if (process->status) {
        explain_failure(process, message);
        return OUTCOME_FAILED;
    }
    if (!expected)
        return OUTCOME_UNCHECKED;
    return transcript_agrees(process->output, expected, message) ? OUTCOME_CORRECT : OUTCOME_WRONG;
}

/* NULL if there is no such file; or if it cannot be read, which fails the row. */
static char *read_expected(Row *row)
{
    const char *dot = strrchr(basename(row->file), '.');
    char *path = formatted("%.*s.expected", (int)(dot ? (size_t)(dot - row->file) : strlen(row->file)), row->file);
    char *expected = read_path(path);
    if (!expected && errno != ENOENT) {
        row->outcome = OUTCOME_FAILED;
        snprintf(row->message, MESSAGE_SIZE, "cannot read %s: %s", path, strerror(errno));
    }
    free(path);
    return expected;
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static void summarise(Row *row, size_t count)
{
    double *sorted = memcpy(need(calloc(count, sizeof(double))), row->seconds, count * sizeof(double));
    qsort(sorted, count, sizeof(double), ascending);
    row->least = sorted[0];
    row->most = sorted[count - 1];
    row->median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    row->spread = (row->most - row->least) / row->median;
    free(sorted);
}

static void measure_row(Measurer *measurer)
{
    const Method *method = &measurer->batch->method;
    Row *row = measurer->row;
    char *expected = read_expected(row);
    row->seconds = need(calloc(method->repeats, sizeof(double)));
    uint64_t runs = method->warm_ups + method->repeats;
    for (measurer->run = 0; measurer->run < runs && row_has_figures(row) && !ending_stopping(); measurer->run++) {
        Process process = run_once(measurer);
        row->outcome = judge(&process, expected, method->time_limit, row->message);
        if (measurer->run < method->warm_ups) {
            process_await_orphans(method->time_limit);
        } else {
            row->seconds[measurer->run - method->warm_ups] = process.seconds;
            row->rewrites = transcript_rewrites(process.output);
            row->memory = process.memory > row->memory ? process.memory : row->memory;
        }
        free(process.output);
        free(process.errors);
    }
    free(expected);
    if (row_has_figures(row))
        summarise(row, method->repeats);
}

static void compare_ranks(Row *row, const Row *fewest)
{
    if (row_has_figures(row) && row_has_figures(fewest)) {
        row->speed_up = fewest->median / row->median;
        row->efficiency = row->speed_up * fewest->ranks / row->ranks;
    }
}

void batch_measure(Batch *batch, const Paths *paths, bool show_progress)
{
    const RankCounts *ranks = &batch->method.ranks;
    Measurer measurer = {batch, realpath("/proc/self/exe", NULL), show_progress,
                         .rows_planned = paths->count * ranks->count};
    if (!measurer.program)
        err(EXIT_FAILURE, "error: cannot find this program's file");
    describe_machine(batch);
    batch->rows = need(calloc(measurer.rows_planned, sizeof(Row)));
    for (size_t i = 0; i < measurer.rows_planned; i++) {
        Row *row = measurer.row = &batch->rows[i];
        *row = (Row){.file = paths->items[i / ranks->count], .ranks = ranks->items[i % ranks->count]};
        measure_row(&measurer);
        if (ending_stopping()) {
            free(row->seconds);
            break;
        }
        if (ranks->count > 1)
            compare_ranks(row, row - i % ranks->count);
        batch->row_count++;
    }
    batch->complete = batch->row_count == measurer.rows_planned;
    terminal_show_status(NULL);
    free(measurer.program);
}

void batch_free(Batch *batch)
{
    for (size_t i = 0; i < batch->row_count; i++)
        free(batch->rows[i].seconds);
    free(batch->rows);
}
