/* Runs a job on ranks whose turns, and the arrival of whose packets, follow a seed.
 *
 * Each rank is a process with the real worker and engine, on this transport instead
 * of MPI, and collects its nursery at every safe point. One runs at a time, by
 * a clock that counts turns, so a seed always gives the same run. */
#pragma once
#include "tests/fixture/run.h"
#include "worker/worker.h"

enum { RANKS_MOST = 8, OUTPUT_SIZE = 1 << 16 };

typedef struct {
    bool succeeded;
    char output[OUTPUT_SIZE]; /* transcript and diagnostics, without the lines of times and counts */
    uint64_t shown_rewrites;  /* the sum of those counts */
    unsigned reads;
    unsigned polls_while_asking;       /* by a rank that went on with its work before its ASK was answered */
    unsigned sent[MESSAGE_KIND_COUNT]; /* by kind */
    Statistics statistics[RANKS_MOST];
} Outcome;

/* `files` ends with a NULL path. The test fails if a rank crashes or all ranks wait. */
Outcome run_shuffled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed);
