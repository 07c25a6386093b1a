/* The progress line: passages done of the total, rewrites a second, a search's size, memory and busy ranks. */
#include "cli/memory.h"
#include "cli/report/report.h"
#include "tram/support/clock.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIRST_SECONDS 1.0
#define REDRAW_SECONDS 0.25
/* A rank that has been silent for longer is waiting or idle. */
#define SILENCE_SECONDS 0.5

typedef struct {
    uint64_t rewrites;
    size_t memory;
    double heard; /* when */
    double rate;
    size_t states, depth; /* of its search, if it is in one */
    double state_rate;
    double states_changed; /* when */
} Pulse;

static struct {
    const Job *job;
    TramHost host; /* as it was, to read with */
    size_t passages, passages_done;
    bool job_counted;
    Pulse *pulses; /* by rank */
    unsigned ranks;
    double start, next_draw;
} progress;

/* An estimate that needs no reader: the lines that start with `open`. */
static void count_passages(const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *word = text; (word = memmem(word, (size_t)(end - word), "open", 4)); word += 4) {
        const char *before = word;
        while (before > text && isblank((unsigned char)before[-1]))
            before--;
        progress.passages += (before == text || before[-1] == '\n' || before[-1] == '\r') && word + 4 < end &&
                             isspace((unsigned char)word[4]);
    }
}

/* Such a file can be counted before its turn, since reading it does not use it up. */
static bool is_plain_file_of_job(const char *path)
{
    struct stat status;
    for (size_t i = 0; i < progress.job->path_count; i++)
        if (strcmp(progress.job->paths[i], path) == 0)
            return stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return false;
}

static char *read_and_count(void *context, const char *path, size_t *length)
{
    char *text = progress.host.read(context, path, length);
    if (text && !is_plain_file_of_job(path))
        count_passages(text, *length);
    return text;
}

static void count_job(void)
{
    for (size_t i = 0; i < progress.job->path_count; i++) {
        const char *path = progress.job->paths[i];
        size_t length;
        char *text = is_plain_file_of_job(path) ? progress.host.read(progress.host.context, path, &length) : NULL;
        if (text)
            count_passages(text, length);
        free(text);
    }
    progress.job_counted = true;
}

void progress_count_ranks(unsigned ranks)
{
    if (!progress.job)
        return;
    free(progress.pulses);
    progress.pulses = need(calloc(ranks, sizeof(Pulse)));
    progress.ranks = ranks;
}

void progress_open(TramHost *host, const Job *job, unsigned ranks)
{
    progress.job = job;
    progress.host = *host;
    progress_count_ranks(ranks);
    host->read = read_and_count;
    progress_restart();
}

void progress_restart(void)
{
    progress.start = clock_seconds();
    progress.next_draw = progress.start + FIRST_SECONDS;
}

/* Of several ranks that are searching, the line tells of the one with most states. */
static void describe_search(FILE *line, double time)
{
    Pulse largest = {0};
    for (const Pulse *pulse = progress.pulses; pulse < progress.pulses + progress.ranks; pulse++)
        if (time - pulse->heard < SILENCE_SECONDS && pulse->states > largest.states)
            largest = *pulse;
    if (!largest.states)
        return;
    const char *unit = scale_rate(&largest.state_rate);
    fprintf(line, ", %zu states, %.*f%s states/s, depth %zu", largest.states, *unit != '\0', largest.state_rate, unit,
            largest.depth);
}

static void draw(double time)
{
    if (!progress.job_counted)
        count_job();
    double rate = 0;
    size_t memory = 0;
    unsigned busy = 0;
    for (const Pulse *pulse = progress.pulses; pulse < progress.pulses + progress.ranks; pulse++) {
        bool heard = time - pulse->heard < SILENCE_SECONDS;
        busy += heard;
        rate += heard ? pulse->rate : 0;
        memory += pulse->memory;
    }

    char text[300];
    FILE *line = need(fmemopen(text, sizeof text, "w"));
    size_t done = progress.passages_done, total = progress.passages > done ? progress.passages : done;
    fprintf(line, "%.0f s", time - progress.start);
    if (total)
        fprintf(line, ", %zu/%zu passages", done, total);
    const char *unit = scale_rate(&rate);
    fprintf(line, ", %.*f%s rewrites/s", *unit != '\0', rate, unit);
    describe_search(line, time);
    fprintf(line, ", %zu MB, %u/%u ranks busy", memory >> 20, busy, progress.ranks);
    fclose(line);
    terminal_show_status(text);
}

/* On several ranks a search counts its states only between levels, so the rate is that between the last two counts. */
static void observe_search(Pulse *pulse, const TramEvent *event, double time)
{
    if (event->states && event->states == pulse->states)
        return;
    /* Fewer states than before are those of another search. */
    size_t found = event->states >= pulse->states ? event->states - pulse->states : event->states;
    pulse->state_rate = (double)found / (time - pulse->states_changed);
    pulse->states = event->states;
    pulse->depth = event->depth;
    pulse->states_changed = time;
}

static void observe(const TramEvent *event)
{
    if (event->kind == TRAM_EVENT_PASSAGE) {
        progress.passages_done++;
        return;
    }
    double time = clock_seconds();
    Pulse *pulse = &progress.pulses[event->origin];
    /* Pulses that were held up arrive together, and say nothing of the rate. */
    if (time - pulse->heard > REDRAW_SECONDS / 2) {
        uint64_t rewrites = event->count > pulse->rewrites ? event->count - pulse->rewrites : 0;
        observe_search(pulse, event, time);
        pulse->rate = (double)rewrites / (time - pulse->heard);
        pulse->rewrites = event->count;
        pulse->memory = event->memory;
        pulse->heard = time;
    }
    if (time >= progress.next_draw) {
        progress.next_draw = time + REDRAW_SECONDS;
        draw(time);
    }
}

static int finish(void)
{
    terminal_show_status(NULL);
    free(progress.pulses);
    return EXIT_SUCCESS;
}

const Report progress_report = {TRAM_EVENT_PULSE | TRAM_EVENT_PASSAGE, observe, finish};
