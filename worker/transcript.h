/* The transcript: puts the output of all sections in source order, on the front rank.
 *
 * Each section has a queue, and the first that is not done is passed to the host as its packets arrive.
 *
 * A `show path` needs the latest search before it, and only here, in source order, is it known which that is. So the
 * section holds only a PATH, each rank that has searched sends an answer from its latest search, and one is chosen:
 *
 *     section 1, from rank 0:   TEXT SEARCHED TEXT DONE
 *     section 3, from rank 1:   TEXT SEARCHED TEXT DONE
 *     section 4, from rank 0:   PATH DONE                    shows the answer from section 3, and not that from 1
 *
 * A section may be run again after part of it has been shown. That part is then left out.
 *
 * Invariant: the host gets nothing of a section until every earlier one is
 * done, and nothing at all after the first that failed. */
#pragma once
#include "tram/tram.h"
#include "worker/packet.h"
#include "worker/recovery/replay.h"

/* As a message's `path`: its sender has failed, and this stands for each answer that it has not given. */
#define EVERY_LATER_PATH UINT32_MAX

/* How far a transcript has come: all that another run of the job needs in order to go on from there. */
typedef struct {
    uint32_t section;  /* the first that is not done */
    uint32_t searched; /* the latest before it that made a search, which a `show path` may need; 0 if none did */
} Milestone;

typedef void MilestoneHandler(void *context, Milestone milestone);

/* An array of queues that grows on demand. */
typedef struct {
    PacketQueue *queues;
    size_t capacity;
} PacketQueues;

/* Set `host`, and zero the rest. To go on from a milestone, set `head` and `searched` too. */
typedef struct {
    const TramHost *host;
    uint32_t head;             /* the first section that is not done */
    uint32_t searched;         /* the section of the latest search that has been shown */
    MilestoneHandler *reached; /* or NULL */
    bool failed;
    PacketQueues sections;
    Replay replay;                   /* of the head */
    unsigned paths_shown, paths_met; /* the head's PATH packets: in any run of it, and in the present one */
    PacketQueues path_answers;       /* by the section of their search; 0 if there was none */
    uint32_t path;                   /* the number of the `show path` that is awaited, or 0 */
} Transcript;

static inline bool transcript_is_end(const Packet *packet)
{
    return packet->message.kind == MESSAGE_DONE || packet->message.kind == MESSAGE_FAILED;
}

Packet *diagnostic_packet(uint32_t section, const TramDiagnostic *diagnostic);
/* Its strings point into the packet. */
TramDiagnostic diagnostic_in(Packet *packet);

/* Takes a TEXT, DIAGNOSTIC, EVENT, SEARCHED, PATH, DONE or FAILED packet. Those of one section must come in order. */
void transcript_add(Transcript *transcript, Packet *packet);
/* Forgets what has come of a section, which will come again from its beginning. */
void transcript_redo(Transcript *transcript, uint32_t section);
/* Forgets any answer to a `show path` that this rank will now never complete. */
void transcript_lose(Transcript *transcript, RankId rank);
void transcript_free(Transcript *transcript);
