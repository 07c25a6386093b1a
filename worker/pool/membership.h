/* A pool's rank as the member of one group after another. It gives each group a transport of its own, carried by the
 * pool's, so worker_run cannot tell a group from a world.
 *
 * Invariant: the coordinator puts a rank in a group only once it is free. So a packet for another group is stale if it
 * comes while this rank serves, and may be early if it comes while this rank is free. */
#pragma once
#include "master/groups.h"
#include "worker/transport.h"

#include <signal.h>

/* A rank sends no more towards its client while so many bytes have yet to be taken. */
enum { UNCREDITED_MOST = 1 << 20, CREDIT_LEAST = UNCREDITED_MOST / 4 };

/* Set `pool`, and zero the rest. */
typedef struct {
    Transport *pool;

    /* Of the group that it serves. */
    Transport *transport;
    uint64_t number;
    RankId front;
    PacketQueue inbox;  /* for that transport */
    PacketQueue input;  /* INPUT packets, from the job's client */
    int64_t uncredited; /* bytes that have yet to be taken: a front's by its client, and another's by the front */
    uint64_t unbilled;  /* of the latter, those that no BILL has followed */
    bool dismissed;     /* a view has come that goes on without this rank */
    volatile sig_atomic_t cancelled; /* for TramHost.stop: it is dismissed, or the job is cancelled */

    Load load, reported;
    bool has_reported;
    double last_look, last_work; /* on the clock */
} Membership;

/* For the coordinator, and for tests. Each takes the packet. */
Packet *envelope_seal(Packet *packet, uint64_t group);
Packet *join_packet(const Group *group, const void *job, size_t length);

/* Waits to be put in a group, and joins it. Returns the JOIN packet, or NULL when the pool stops. */
Packet *membership_join(Membership *membership);
/* What followed the view in that packet. */
const char *join_job(Packet *join, size_t *length);
/* Sorts what has come from the pool. With `waits` it first waits for something. */
void membership_listen(Membership *membership, bool waits);
/* What this rank is doing now. The coordinator is told if that lasts. */
void membership_bear(Membership *membership, Load load);
/* For TramHost.poll: listens now and then. */
void membership_look(Membership *membership);
/* Closes the group's transport, and tells the coordinator that this rank is free, with its last bytes for the client.
 */
void membership_leave(Membership *membership, const void *output, size_t length);
