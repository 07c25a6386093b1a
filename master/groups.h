/* The table of groups: which ranks of a pool serve which job. Like the master it is a pure state machine.
 *
 * The pool is one MPI world, whose front rank is the coordinator and serves no job. Each job that runs is a
 * light-weight group, with views of its own. Changes are gathered, and groups_settle makes one view of each group's.
 *
 * A group has a seat for each rank of the pool. Its front sits in seat 0, and every other member in the seat of its
 * own number, so a job that starts on rank 3, and that rank 1 joins, has the members 0 and 1.
 *
 * Invariant: a rank is in one group at most, and joins another only after it has said that it is free. Every
 * member is sent each view, from the one that adds it to the one that takes it away, in order. */
#pragma once
#include "master/view.h"

/* What a member is doing. From HELPING on, each is a stronger reason to leave it where it is. */
typedef enum {
    LOAD_SPARE,     /* no span is left for it, and no reduction has asked for help */
    LOAD_HELPING,   /* with the forks of another's reduction */
    LOAD_BUSY,      /* with spans of its own */
    LOAD_SHARING,   /* it leads a reduction that has forks for others */
    LOAD_MUSTERING, /* it leads one that has opened an exchange */
    LOAD_ENLISTED,  /* in another's exchange, which would have to begin again without it */
} Load;

typedef struct Group {
    struct Group *next;
    uint64_t job;
    /* These three are of its current start, and zero while the job waits. */
    uint64_t number; /* never used twice, so that a packet of an earlier start is known */
    RankId front;
    View *view;

    bool changed;        /* the view has not been sent */
    bool may_have_spans; /* it has run for a while, and no member has run out of them */
    bool cancelled, over;
    RankId ceiling;  /* it gains no members beyond so many */
    unsigned waited; /* in ticks */
    unsigned losses; /* of members, since it last made progress */
} Group;

typedef enum { DUTY_FREE, DUTY_SERVING, DUTY_LEAVING, DUTY_DEAD } Duty;

typedef struct {
    Duty duty;
    Load load;
    bool has_reported;
    Group *group; /* that it serves or is leaving */
} Post;

typedef enum {
    ORDER_JOIN,    /* to `rank`: serve this group, from its current view on */
    ORDER_VIEW,    /* to `rank`: install the group's current view */
    ORDER_CANCEL,  /* to `rank`: cancel the job */
    ORDER_RESTART, /* the front, `rank`, is lost, and the job waits for another */
    ORDER_FAIL,    /* `rank` is one loss too many, so the job is about to be cancelled */
    ORDER_FORGET,  /* the job is over, its ranks have left, and the group is about to be freed */
} OrderKind;

/* It must not call the table. */
typedef struct {
    void *context;
    void (*obey)(void *context, OrderKind kind, const Group *group, RankId rank);
} Orders;

/* All of it may be read. */
typedef struct {
    Orders orders;
    Group *first; /* in the order in which the jobs came */
    uint64_t latest_number;
    RankId size;
    Post posts[]; /* by rank; the coordinator's is never used */
} Groups;

/* The seat of a rank, and also the rank in a seat. */
static inline RankId group_seat(RankId front, RankId rank)
{
    return rank == front ? RANK_FRONT : rank == RANK_FRONT ? front : rank;
}

/* NULL if there is no memory. */
Groups *groups_new(RankId size, Orders orders);
void groups_free(Groups *groups);

/* From clients. NULL if there is no memory. */
Group *groups_submit(Groups *groups, uint64_t job);
void groups_cancel(Groups *groups, Group *group);

/* From ranks. A member reports its load first when it has served for a while, and then whenever that changes. */
void groups_report(Groups *groups, RankId rank, Load load);
/* The rank has finished with its group, whether it was told to leave or the job is over. */
void groups_release(Groups *groups, RankId rank);
void groups_lose(Groups *groups, RankId rank);
/* Ten times a second. */
void groups_tick(Groups *groups);

/* Call it after each batch of the calls above. It moves ranks, sends the new views, and forgets what is over. */
void groups_settle(Groups *groups);
