/* The transport: carries packets between ranks. transport.c is the one file that calls MPI.
 *
 * Invariant: sending never blocks, and packets from one rank to another arrive in order. */
#pragma once
#include "worker/packet.h"

#include <stdbool.h>

typedef struct Transport Transport;

typedef struct {
    RankId rank, size;
    unsigned neighbours; /* the ranks on this host, this one included */
} World;

/* Starts MPI only under a launcher. Without one the world has a single rank, which must not send. */
Transport *transport_open(void);
void transport_close(Transport *transport);
World transport_world(const Transport *transport);

static inline bool transport_is_front(const Transport *transport)
{
    return transport_world(transport).rank == RANK_FRONT;
}

/* Both take the packet. `to` is another rank, and a broadcast goes to every other. */
void transport_send(Transport *transport, RankId to, Packet *packet);
void transport_broadcast(Transport *transport, Packet *packet);

/* A packet that has arrived, which the caller frees, or NULL. */
Packet *transport_poll(Transport *transport);
/* Sleeps until there is one. */
Packet *transport_wait(Transport *transport);
/* How long transport_wait sleeps before it looks again, in seconds, once it has waited that long. */
double transport_pause(double waited);

/* Every rank calls it once it will send no more. Discards what is still on its way. */
void transport_drain(Transport *transport);
/* Every rank calls it, and it takes the packet. The front rank gets them all, by rank, and the others none. */
PacketQueue transport_gather(Transport *transport, Packet *own);
/* Every rank calls it, and gets whether all said yes. */
bool transport_agree(Transport *transport, bool yes);
/* Every rank calls it, and gets whether all gave the same value. */
bool transport_all_same(Transport *transport, uint64_t value);
