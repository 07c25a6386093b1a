/* A worker: one rank's part in running a job, whether the rank is alone or one of many.
 *
 * Invariant: the host sees the same transcript and diagnostics, in the same
 * order, at any number of ranks, times and rewrite counts aside. */
#pragma once
#include "master/groups.h"
#include "tram/tram.h"
#include "worker/scheduling.h"
#include "worker/statistics.h"
#include "worker/transcript.h"
#include "worker/transport.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    bool separately;               /* each file has an engine of its own */
    bool timeline;                 /* the statistics keep intervals */
    bool survive;                  /* the job goes on without a rank that dies or stops */
    const char *checkpoint_folder; /* may be NULL */
    Scheduling scheduling;
    Milestone start;           /* zero, or what an earlier run of the job had reached; nothing before it is shown */
    MilestoneHandler *reached; /* called on the front rank, with the host's context; may be NULL */
    void (*bear)(void *context, Load load); /* likewise, but on every rank, whenever it looks for messages */
} Job;

/* Every rank calls it with the same job; only the front rank's host is called back.
 * The front rank returns whether every command ran, and the others return true. */
bool worker_run(Transport *transport, const TramHost *host, const Job *job, Statistics *statistics);
