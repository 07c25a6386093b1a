/* The post: lets a rank write to any rank, itself included, and hands what arrives to one receiver.
 *
 * Invariant: the receiver is called only from the three functions that deliver. */
#pragma once
#include "worker/link.h"
#include "worker/statistics.h"

typedef struct {
    Link *link;
    World world;
    Statistics *statistics;
    void (*receive)(void *context, Parcel *parcel); /* takes the parcel */
    void (*attend)(void *context, bool waits);      /* called at each poll, and before each wait */
    void *context;
    ParcelQueue own; /* from this rank to itself */
} Post;

/* Both take the parcel, and sign it. A broadcast goes to every other rank. */
void post_send(Post *post, RankId to, Parcel *parcel);
void post_broadcast(Post *post, Parcel *parcel);
/* Sends a message that nothing follows. */
void post_say(Post *post, RankId to, Message message);

/* Delivers what this rank has written to itself. */
void post_deliver_own(Post *post);
/* Delivers what has arrived. */
void post_poll(Post *post);
/* Delivers at least one parcel. The time until it came is counted as spent in `state`. */
void post_wait(Post *post, State state);
