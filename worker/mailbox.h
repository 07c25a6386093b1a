/* The mailbox: lets a rank write to any rank, itself included, and hands what arrives to one receiver.
 *
 * Invariant: the receiver is called only from the three functions that deliver. */
#pragma once
#include "worker/statistics.h"
#include "worker/transport.h"

typedef struct {
    Transport *transport;
    World world;
    Statistics *statistics;
    void (*receive)(void *context, Packet *packet); /* takes the packet */
    void (*on_poll)(void *context, bool waits);     /* called at each poll, and before each wait */
    void *context;
    PacketQueue own; /* from this rank to itself */
} Mailbox;

/* Both take the packet, and fill in its sender. A broadcast goes to every other rank. */
void mailbox_send(Mailbox *mailbox, RankId to, Packet *packet);
void mailbox_broadcast(Mailbox *mailbox, Packet *packet);
/* Sends a message that nothing follows. */
void mailbox_send_message(Mailbox *mailbox, RankId to, Message message);

/* Delivers what this rank has written to itself. */
void mailbox_deliver_own(Mailbox *mailbox);
/* Delivers what has arrived. */
void mailbox_poll(Mailbox *mailbox);
/* Delivers at least one packet. The time until it came is counted as spent in `state`. */
void mailbox_wait(Mailbox *mailbox, State state);
