/* A matchmaker: what one rank does to pair the workers of one reduction, as its master, as a submaster, or as both.
 *
 * In a small world the leader is the master of all. A large one is cut into groups, and the first member of each is the
 * submaster that its workers report to. A submaster is a master of its group. It tells the leader when takers or offers
 * are left over, and the leader pairs submasters with a second Master, as they pair workers. With groups of 32:
 *
 *     40 to 32        OFFER       nobody in this group is free
 *     32 to leader    SURPLUS
 *     70 to 64        IDLE        nobody in this group has offered
 *     64 to leader    SHORTAGE
 *     leader to 32    SHARE       with 64
 *     32 to 64        PASS        the offer of 40
 *     64 to 40        GRANT       send your fork to 70
 *
 * Like the master it is a pure state machine: a message in, messages out. */
#pragma once
#include "master/view.h"

typedef struct {
    RankId size;
    RankId group; /* ranks for each submaster, or 0 for no submasters */
} Hierarchy;

typedef struct {
    void *context;
    void (*send)(void *context, RankId to, Message message);
} Outbox;

typedef struct Matchmaker Matchmaker;

/* The master that a worker reports to. */
RankId master_of(Hierarchy hierarchy, const View *view, RankId leader, RankId worker);

/* NULL if there is no memory. */
Matchmaker *matchmaker_new(Hierarchy hierarchy, RankId leader);
void matchmaker_free(Matchmaker *matchmaker);
/* Takes a message for which message_is_for_matchmaker holds. */
void matchmaker_step(Matchmaker *matchmaker, const Message *message, Outbox outbox);
