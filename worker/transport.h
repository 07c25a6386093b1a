/* The transport: carries packets among the members of a group, and keeps this rank's view of who they are.
 *
 * A carrier does the moving. It may be MPI (see mpi/), or another transport, of which this group is a part.
 *
 * Invariant: sending never blocks, and packets from one rank to another arrive in order. Each is delivered in
 * the view that it was sent in or a later one, and only if neither of the two ranks has been lost meanwhile. */
#pragma once
#include "master/view.h"
#include "worker/packet.h"

#include <stdbool.h>

/* A good patience for transport_guard. */
#define PATIENCE_SECONDS 3.0

typedef struct Transport Transport;

typedef struct {
    RankId rank, size;   /* the size counts seats, and never changes; the view says which are taken */
    unsigned neighbours; /* the ranks on this host, this one included */
    unsigned cores;      /* of this host */
} World;

/* It keeps the order of the packets between two ranks, and their `from` and `view`. It may bring two of its own:
 *
 *     VIEW      from view_packet, if the group has its coordinator elsewhere; every member must get each, in order
 *     SILENT    on the front rank, which then coordinates: it announces a view in which `rank` is dead */
typedef struct {
    void *context;
    void (*send)(void *context, RankId to, Packet *packet); /* takes the packet */
    void (*broadcast)(void *context, Packet *packet);       /* to every other seat; NULL if views may change */
    Packet *(*receive)(void *context, bool waits);          /* NULL if none has arrived and it is not to wait */
    void (*close)(void *context);                           /* may be NULL */
} Carrier;

/* Copies the view, which is the first that this rank is a member of. With NULL every seat is taken.
 * A rank that has left may join again only once it has closed its transport. */
Transport *transport_new(Carrier carrier, World world, const View *view);
/* Starts MPI only under a launcher. Without one the world has a single rank, which must not send. */
Transport *transport_open(void);
/* Takes over what transport_open gave, and returns a transport for the same ranks that outlives any but the front one.
 * A rank is lost once it has been silent for about `patience` seconds. Every rank
 * calls it, with no packet on its way. */
Transport *transport_guard(Transport *plain, double patience);
void transport_close(Transport *transport);

World transport_world(const Transport *transport);
/* The pointer stays good. The view changes only as a VIEW packet is delivered, or in a call that every member makes. */
const View *transport_view(const Transport *transport);
Packet *view_packet(const View *view);

static inline bool transport_is_front(const Transport *transport)
{
    return transport_world(transport).rank == RANK_FRONT;
}

/* Whether the group goes on without this rank, or has lost its front rank. It must then wait for nothing more. */
bool transport_is_cut_off(const Transport *transport);

/* Both take the packet, and fill in its sender and view. `to` is another rank, and a broadcast goes to every other
 * member. What is sent to a rank that is no member is dropped. */
void transport_send(Transport *transport, RankId to, Packet *packet);
void transport_broadcast(Transport *transport, Packet *packet);

/* A packet that has arrived, which the caller frees, or NULL. */
Packet *transport_poll(Transport *transport);
/* Sleeps until there is one. */
Packet *transport_wait(Transport *transport);
/* How long transport_wait sleeps before it looks again, in seconds, once it has waited that long. */
double transport_pause(double waited);
/* Sleeps for that long, in a wait that began at `since` on the clock, or sooner if the host has too few cores. */
void transport_back_off(World world, double since);

/* Every member makes these calls, in the same order. They deliver no VIEW packet, and wait for no rank that is lost. */

/* Once it will send no more. Discards what is still on its way. A rank that joins from now on is not waited for. */
void transport_drain(Transport *transport);
/* Takes the packet. The front rank gets them all, by rank, and the others none. */
PacketQueue transport_gather(Transport *transport, Packet *own);
/* Whether all said yes. */
bool transport_agree(Transport *transport, bool yes);
/* Whether all gave the same value. */
bool transport_all_same(Transport *transport, uint64_t value);
