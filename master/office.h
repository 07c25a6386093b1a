/* An office: what one rank does to pair the workers of one reduction, as its master, as a deputy, or as both.
 *
 * In a small world the leader is the master of all. A large one is cut into
 * groups, and the first rank of each is the deputy that its workers report to.
 * A deputy is a master of its group. It tells the leader when takers or offers
 * are left over, and the leader pairs deputies as they pair workers.
 *
 * Like the master it is a pure state machine: a message in, messages out. */
#pragma once
#include "master/message.h"

typedef struct {
    RankId size;
    RankId group; /* ranks for each deputy, or 0 for no deputies */
} Hierarchy;

typedef struct {
    void *context;
    void (*send)(void *context, RankId to, Message message);
} Outbox;

typedef struct Office Office;

static inline RankId master_of(Hierarchy hierarchy, RankId leader, RankId worker)
{
    return hierarchy.group ? worker - worker % hierarchy.group : leader;
}

/* NULL if there is no memory. */
Office *office_new(Hierarchy hierarchy, RankId leader);
void office_free(Office *office);
/* Takes a message of any kind up to MESSAGE_PASS. */
void office_step(Office *office, const Message *message, Outbox outbox);
