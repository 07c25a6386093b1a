/* A matchmaker: what one rank does to pair the workers of one reduction, as its master, as a submaster, or as both.
 *
 * In a small world the leader is the master of all. A large one is cut into
 * groups, and the first rank of each is the submaster that its workers report to.
 * A submaster is a master of its group. It tells the leader when takers or offers
 * are left over, and the leader pairs submasters as they pair workers.
 *
 * Like the master it is a pure state machine: a message in, messages out. */
#pragma once
#include "master/message.h"

typedef struct {
    RankId size;
    RankId group; /* ranks for each submaster, or 0 for no submasters */
} Hierarchy;

typedef struct {
    void *context;
    void (*send)(void *context, RankId to, Message message);
} Outbox;

typedef struct Matchmaker Matchmaker;

static inline RankId master_of(Hierarchy hierarchy, RankId leader, RankId worker)
{
    return hierarchy.group ? worker - worker % hierarchy.group : leader;
}

/* NULL if there is no memory. */
Matchmaker *matchmaker_new(Hierarchy hierarchy, RankId leader);
void matchmaker_free(Matchmaker *matchmaker);
/* Takes a message of any kind up to MESSAGE_PASS. */
void matchmaker_step(Matchmaker *matchmaker, const Message *message, Outbox outbox);
