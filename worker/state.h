/* A worker's state, which worker.c, with the passes over the text, shares with output.c and dealing.c. */
#pragma once
#include "master/dealer.h"
#include "tram/command/engine.h"
#include "worker/files.h"
#include "worker/invitations.h"
#include "worker/tasks.h"
#include "worker/transcript.h"
#include "worker/worker.h"

#define NO_SECTION UINT32_MAX

/* The spans that a rank has been dealt, as sections from `first` up to `end`. Both are NO_SECTION once it has
 * been told that there are no more. */
typedef struct {
    uint32_t first, end;
    double since;
    bool is_suspect; /* a rank has died in the first */
} Chunk;

typedef struct {
    const Job *job;
    TramHost host; /* what this rank's engines see */
    Statistics *statistics;
    Mailbox mailbox;
    Tram *engine;
    Tasks *tasks;
    Files files;
    bool has_saved; /* a `:save-proof` has been passed, so a file must not be read before the front rank comes to it */
    bool stopping;

    Position position;
    double section_start, last_poll;
    bool owning;     /* this pass runs spans; the other kind only helps with a reduction */
    bool first_pass; /* the front rank then runs what lies between the spans too */
    bool called;     /* there may be vacant spans that only another pass can reach */
    bool claiming;   /* a CLAIM has had no answer yet */
    Chunk chunk;
    Invitations invitations;

    uint32_t searched;      /* the section of the latest search that this pass has run, or NO_SECTION */
    uint32_t paths_met;     /* the `show path` commands that this pass has come to */
    uint32_t path_answered; /* the number of the one that this rank is answering, or 0 */

    /* On the front rank. */
    Transcript transcript;
    PacketQueue outcomes; /* of spans, until they are collected */
    bool flush_owed;      /* the host has been given text that it may not have shown */
    double last_flush;
    Dealer *dealer;
    PacketQueue suspects; /* SUSPECT packets */
    uint32_t view_warned_of;
    uint32_t last_section; /* NO_SECTION until the first pass has found it */
} Worker;

static inline bool is_front(const Worker *worker)
{
    return worker->mailbox.world.rank == RANK_FRONT;
}

static inline const View *view_of(const Worker *worker)
{
    return transport_view(worker->mailbox.transport);
}

static inline bool is_span(uint32_t section)
{
    return section % 2;
}

static inline uint32_t section_of_span(uint32_t span)
{
    return 2 * span + 1;
}

/* Each rank that is there from the start has one span, so that it need not ask. */
static inline bool starts_with_span(const Worker *worker, RankId rank)
{
    return rank == RANK_FRONT || view_has_since(view_of(worker), rank, 0);
}

static inline uint32_t first_span_of(const Worker *worker, RankId rank)
{
    return worker->job->start.section / 2 + (uint32_t)rank;
}

/* Whether this rank runs the section that it is in, and so reports its output. */
static inline bool is_owner(const Worker *worker)
{
    uint32_t section = worker->position.section;
    if (!is_span(section))
        return worker->first_pass && is_front(worker);
    return worker->owning && worker->chunk.first <= section && section < worker->chunk.end;
}

/* In worker.c. */

/* The job is over, or has failed: cancels whatever this rank is doing. */
void worker_stop(Worker *worker);
void worker_poll_if_due(Worker *worker);

/* In recovery/dealing.c, for the front rank. */

void dealing_begin(Worker *worker);
void dealing_answer_claim(Worker *worker, const Message *claim);
void dealing_change_view(Worker *worker);
/* Has a search made again if the transcript waits for a path from it, and the rank that made it is gone. */
void dealing_find_searcher(Worker *worker);
/* Warns once of each. */
void dealing_warn_of_deaths(Worker *worker);

/* In output.c. */

/* Sets the callbacks of `worker->host`. */
void output_attach(Worker *worker);
/* On the front rank: takes a packet for the transcript. */
void output_record(Worker *worker, Packet *packet);
/* For the mailbox's `on_poll`. */
void output_flush_if_due(void *context, bool at_once);
/* Tells the front rank where the span that begins here is, in case this rank too should die in it. */
void output_place_suspect(Worker *worker);
/* The current section, which this rank owns, is complete. */
void output_end_section(Worker *worker);
/* An error has ended a pass that runs spans. Fails whatever the transcript would otherwise wait for from this rank. */
void output_fail_pass(Worker *worker);
/* For the SpanHooks. */
void output_searched(void *context);
bool output_begin_path(void *context);
void output_end_path(void *context, bool succeeded);
void output_hand_in(void *context, const char *bytes, size_t length);
char *output_collect(void *context, size_t section, size_t *length);
void output_saving(void *context);
