/* The link: carries parcels between ranks. link.c is the one file that calls MPI.
 *
 * Invariant: sending never blocks, and parcels from one rank to another arrive in order. */
#pragma once
#include "worker/parcel.h"

#include <stdbool.h>

typedef struct Link Link;

typedef struct {
    RankId rank, size;
    unsigned neighbours; /* the ranks on this host, this one included */
} World;

/* Starts MPI only under a launcher. Without one the world has a single rank, which must not send. */
Link *link_open(void);
void link_close(Link *link);
World link_world(const Link *link);

static inline bool link_is_front(const Link *link)
{
    return link_world(link).rank == RANK_FRONT;
}

/* Both take the parcel. `to` is another rank, and a broadcast goes to every other. */
void link_send(Link *link, RankId to, Parcel *parcel);
void link_broadcast(Link *link, Parcel *parcel);

/* A parcel that has arrived, which the caller frees, or NULL. */
Parcel *link_poll(Link *link);
/* Sleeps until there is one. */
Parcel *link_wait(Link *link);
/* How long link_wait sleeps before it looks again, in seconds, once it has waited that long. */
double link_pause(double waited);

/* Every rank calls it once it will send no more. Discards what is still on its way. */
void link_drain(Link *link);
/* Every rank calls it, and it takes the parcel. The front rank gets them all, by rank, and the others none. */
ParcelQueue link_gather(Link *link, Parcel *own);
/* Every rank calls it, and gets whether all said yes. */
bool link_agree(Link *link, bool yes);
