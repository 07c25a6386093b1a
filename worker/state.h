/* A worker's state, which worker.c, with the passes over the text, shares with output.c. */
#pragma once
#include "tram/command/engine.h"
#include "worker/files.h"
#include "worker/invitations.h"
#include "worker/tasks.h"
#include "worker/transcript.h"
#include "worker/worker.h"

#define NO_SECTION UINT32_MAX

/* The spans that a rank has been dealt, as sections from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
    double since;
} Chunk;

typedef struct {
    const Job *job;
    TramHost host; /* what this rank's engines see */
    Statistics *statistics;
    Mailbox mailbox;
    Tram *engine;
    Tasks *tasks;
    Files files;
    bool stopping;

    Position position;
    double section_start, last_poll;
    bool first_pass;
    Chunk chunk;
    Invitations invitations;

    bool has_searched;
    uint32_t paths_met;     /* the `show path` commands that the first pass has come to */
    uint32_t path_answered; /* the number of the one that this rank is answering, or 0 */

    /* On the front rank. */
    Transcript transcript;
    bool flush_owed; /* the host has been given text that it may not have shown */
    double last_flush;
    uint32_t undealt;      /* the first span that no rank has */
    uint32_t last_section; /* NO_SECTION until the first pass has found it */
} Worker;

static inline bool is_front(const Worker *worker)
{
    return worker->mailbox.world.rank == RANK_FRONT;
}

static inline bool is_span(uint32_t section)
{
    return section % 2;
}

static inline uint32_t section_of_span(uint32_t span)
{
    return 2 * span + 1;
}

/* Whether this rank runs the section that it is in, and so reports its output. */
static inline bool is_owner(const Worker *worker)
{
    uint32_t section = worker->position.section;
    if (!worker->first_pass)
        return false;
    if (section == worker->job->start.searched)
        return is_front(worker);
    return is_span(section) ? worker->chunk.first <= section && section < worker->chunk.end : is_front(worker);
}

/* In worker.c. */

/* The job is over, or has failed: cancels whatever this rank is doing. */
void worker_stop(Worker *worker);
void worker_poll_if_due(Worker *worker);

/* In output.c. */

/* Sets the callbacks of `worker->host`. */
void output_attach(Worker *worker);
/* On the front rank: takes a packet for the transcript. */
void output_record(Worker *worker, Packet *packet);
/* For the mailbox's `on_poll`. */
void output_flush_if_due(void *context, bool at_once);
/* The current section, which this rank owns, is complete. */
void output_end_section(Worker *worker);
/* An error has ended the first pass. Fails whatever the transcript would otherwise wait for from this rank. */
void output_fail_pass(Worker *worker);
/* For the SpanHooks. */
void output_searched(void *context);
bool output_begin_path(void *context);
void output_end_path(void *context, bool succeeded);
