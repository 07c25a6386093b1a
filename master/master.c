#include "master/master.h"

#include <stdlib.h>

/* A place on a circular list. One that is on no list is its own neighbour. */
typedef struct Seat {
    struct Seat *before, *after;
    uint64_t ticket;
} Seat;

struct Master {
    Seat idle_stack, wait_list, offers;
    Seat workers[];
};

static void detach(Seat *seat)
{
    seat->before = seat->after = seat;
}

static void leave(Seat *seat)
{
    seat->before->after = seat->after;
    seat->after->before = seat->before;
    detach(seat);
}

static void insert_after(Seat *place, Seat *seat)
{
    seat->before = place;
    seat->after = place->after;
    place->after->before = seat;
    place->after = seat;
}

static Seat *first(Seat *list)
{
    return list->after == list ? NULL : list->after;
}

static void empty(Seat *list)
{
    while (first(list))
        leave(first(list));
}

Master *master_new(RankId workers)
{
    Master *master = calloc(1, sizeof *master + (size_t)workers * sizeof(Seat));
    if (!master)
        return NULL;
    detach(&master->idle_stack);
    detach(&master->wait_list);
    detach(&master->offers);
    for (RankId rank = 0; rank < workers; rank++)
        detach(&master->workers[rank]);
    return master;
}

void master_free(Master *master)
{
    free(master);
}

void master_reset(Master *master)
{
    empty(&master->idle_stack);
    empty(&master->wait_list);
    empty(&master->offers);
}

static Grant pair(Master *master)
{
    /* An idle worker first: a waiting one may get its own result back at any moment. */
    Seat *taker = first(&master->idle_stack) ? first(&master->idle_stack) : first(&master->wait_list);
    Seat *donor = first(&master->offers);
    if (!taker || !donor)
        return (Grant){.donor = RANK_NONE, .taker = RANK_NONE};

    leave(donor);
    leave(taker);
    return (Grant){(RankId)(donor - master->workers), (RankId)(taker - master->workers), taker->ticket};
}

Grant master_step(Master *master, const Message *message)
{
    Seat *seat = &master->workers[message->from];
    leave(seat);
    seat->ticket = message->ticket;

    /* The latest idle worker is the least likely to be asleep; the oldest offer is likely the largest fork. */
    if (message->kind == MESSAGE_IDLE)
        insert_after(&master->idle_stack, seat);
    else if (message->kind == MESSAGE_WAITING)
        insert_after(master->wait_list.before, seat);
    else if (message->kind == MESSAGE_OFFER)
        insert_after(master->offers.before, seat);
    return pair(master);
}
