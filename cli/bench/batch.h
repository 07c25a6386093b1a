/* A batch of benchmarks: its settings, and a row of figures for each file at each number of ranks. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_RANK_COUNTS = 32, MESSAGE_SIZE = 400 };

typedef struct {
    unsigned items[MOST_RANK_COUNTS]; /* ascending */
    size_t count;
} RankCounts;

typedef struct {
    uint64_t warm_ups, repeats;
    double time_limit; /* of one run, in seconds */
    RankCounts ranks;
    bool interpret;
    double tolerance; /* the fraction by which a time may exceed the baseline's */
} Method;

typedef enum {
    OUTCOME_CORRECT,
    OUTCOME_UNCHECKED,
    OUTCOME_WRONG,
    OUTCOME_FAILED,
    OUTCOME_TIMEOUT,
    OUTCOME_COUNT
} Outcome;

typedef struct {
    const char *file;
    unsigned ranks;
    Outcome outcome;
    char message[MESSAGE_SIZE]; /* why there are no figures */

    double *seconds; /* of each timed run, in order */
    double median, least, most;
    double spread; /* from least to most, as a fraction of the median */
    uint64_t rewrites;
    size_t memory;               /* in bytes */
    double speed_up, efficiency; /* 0 if there is nothing to compare with */

    double baseline; /* its median, or 0 */
    bool regressed;
} Row;

typedef struct {
    Method method;
    char date[sizeof "2000-01-01T00:00:00Z"], processor[128];
    int cores;
    Row *rows; /* by file, then by ranks */
    size_t row_count;
    bool complete; /* no signal cut it short */
    bool compared; /* with a baseline */
} Batch;

static inline bool row_has_figures(const Row *row)
{
    return row->outcome == OUTCOME_CORRECT || row->outcome == OUTCOME_UNCHECKED;
}

static inline double row_rate(const Row *row)
{
    return (double)row->rewrites / row->median;
}

static inline const char *outcome_name(Outcome outcome)
{
    return (const char *[]){"correct", "unchecked", "wrong", "failed", "timeout"}[outcome];
}

/* Each in the file of its name. */
typedef void BatchWriter(FILE *stream, const Batch *batch);
BatchWriter write_table, write_csv, write_json, write_page;
