/* Runs a job on ranks whose turns, and the arrival of whose packets, follow a seed.
 *
 * Each rank is a process with the real worker and engine, on this transport instead
 * of MPI, and collects its nursery at every safe point. One runs at a time, by
 * a clock that counts turns, so a seed always gives the same run. */
#pragma once
#include "tests/fixture/run.h"
#include "worker/worker.h"

enum { RANKS_MOST = 8, CHANGES_MOST = 16, OUTPUT_SIZE = 1 << 16 };

typedef struct {
    bool succeeded;
    char output[OUTPUT_SIZE]; /* transcript and diagnostics, without the lines of times and counts */
    uint64_t shown_rewrites;  /* the sum of those counts */
    unsigned reads;
    unsigned turns;
    unsigned losses, joins;            /* that came to pass */
    unsigned loss_warnings;            /* which are not in the output */
    unsigned polls_while_asking;       /* by a rank that went on with its work before its ASK was answered */
    unsigned sent[MESSAGE_KIND_COUNT]; /* by kind */
    Statistics statistics[RANKS_MOST];
} Outcome;

/* What befalls the ranks other than the front one, at turns that follow the seed. */
typedef struct {
    unsigned changes; /* at most CHANGES_MOST */
    unsigned turns;   /* within which they come */
    /* In a world, a rank dies, or is taken for dead while it runs on. A pooled job begins with the front rank alone and
     * has a coordinator, and its ranks also join, leave and come back. */
    bool pooled;
    const char *poison; /* a rank dies as it sends this text; may be NULL */
} Troubles;

/* It runs the one file main.cafe. */
extern const Job main_job;

/* `files` ends with a NULL path. The test fails if a rank crashes or all ranks wait. */
Outcome run_shuffled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed);
/* It also fails if two ranks have different views of one number. */
Outcome run_troubled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed, Troubles troubles);

void expect_output(const Outcome *outcome, bool succeeded, const char *part);
