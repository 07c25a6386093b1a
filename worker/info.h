/* The INFO table: a record for each fork that has left this rank and is not yet joined. A record's index is the
 * fork's id, which travels with the TASK and comes back with the RESULT.
 *
 * Invariant: it holds no term. A result stays in its packet until the join, so
 * the collector need not know of the table. A zeroed Info is empty. */
#pragma once
#include "master/view.h"
#include "tram/machine/scheduler.h"
#include "worker/packet.h"

#include <stdbool.h>

typedef struct {
    bool used;
    bool lost; /* its result may never come, so the fork is to be reduced at home */
    uint32_t next_free;
    RankId taker; /* RANK_NONE once that has passed the task on */
    uint64_t serial;
    Packet *result;          /* NULL until it has come */
    struct Backoff *backoff; /* of the site that made the fork, which its plan keeps alive */
    double encoding_seconds;
} InfoRecord;

typedef struct {
    InfoRecord *records;
    uint32_t count; /* of those in use */
    uint32_t capacity, first_free;
} Info;

/* Adds a record, and returns its fork id. It may move the others. */
uint32_t info_add(Info *info);
/* Keeps a RESULT in the record that it names. False, and the caller keeps the packet, if none awaits it. */
bool info_answer(Info *info, Packet *result);
/* Takes a MOVED message. `view` is this rank's. */
void info_move(Info *info, const Message *moved, const View *view);
/* Marks the records whose tasks may have been with a rank that this view has lost. */
void info_lose(Info *info, const View *view);

/* Whether a join need not wait. */
static inline bool info_is_settled(const Info *info, uint32_t fork_id)
{
    return info->records[fork_id].result || info->records[fork_id].lost;
}

/* Frees the record's result too. */
void info_remove(Info *info, uint32_t fork_id);
void info_clear(Info *info);
