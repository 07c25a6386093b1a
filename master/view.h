/* Views: who the members of a group are. The group may be a whole MPI world, or the ranks that serve one job of a pool.
 *
 * A group has a fixed number of seats, one for each rank that could be a member. One coordinator makes each view from
 * the last, with any number of changes, and sends it whole to everyone that it concerns. So all members see the same
 * views in the same order. A message carries the number of its sender's view, which tells the receiver what to do:
 *
 *     view   seat 0   seat 1   seat 2
 *      0     member   member   absent
 *      1     member   dead     member     from 1, sent in view 0: dropped, for nothing passes from a lost rank
 *      2     member   dead     absent     from 2, sent in view 3: held, until this rank has that view too
 *      3     member   dead     member     from 2, sent in view 1: dropped, for 2 has left since and knows nothing of it
 *
 * Like the master it is a pure state machine. The words are those of A. Pinto, H. Miranda and L. Rodrigues,
 * "Light-Weight Groups: an implementation in Ensemble".
 *
 * Invariant: a view holds no pointer, so its bytes can travel, and a seat changes at most once in each. */
#pragma once
#include "master/message.h"

#include <stddef.h>

typedef enum {
    STANDING_ABSENT, /* it has not joined, or it has left when it was told to */
    STANDING_MEMBER,
    STANDING_DEAD /* it fell silent */
} Standing;

typedef struct {
    Standing standing;
    uint32_t since; /* the number of the view that gave it this standing */
} Seat;

typedef struct {
    uint32_t number;
    RankId size;
    Seat seats[];
} View;

/* View 0, in which the first `members` ranks are members. From malloc; NULL if there is no memory. */
View *view_new(RankId size, RankId members);
size_t view_bytes(const View *view);

/* For the coordinator: makes this the next view, and then makes each change. */
void view_next(View *view);
void view_change(View *view, RankId rank, Standing standing);

static inline bool view_has(const View *view, RankId rank)
{
    return view->seats[rank].standing == STANDING_MEMBER;
}

/* Whether the rank has been a member without a break, from the view of that number on. */
static inline bool view_has_since(const View *view, RankId rank, uint32_t number)
{
    return view_has(view, rank) && view->seats[rank].since <= number;
}

/* Whether this very view added the rank, or took it away. */
bool view_gains(const View *view, RankId rank);
bool view_loses(const View *view, RankId rank);
RankId view_count(const View *view);

typedef enum { ADMISSION_DELIVER, ADMISSION_HOLD, ADMISSION_DROP } Admission;

/* What `receiver`, which has this view, does with a message. */
Admission view_admit(const View *view, RankId receiver, const Message *message);
