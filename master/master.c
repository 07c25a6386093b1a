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

static uint64_t length(const Seat *list)
{
    uint64_t count = 0;
    for (const Seat *seat = list->after; seat != list; seat = seat->after)
        count++;
    return count;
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

uint64_t master_takers(const Master *master)
{
    return length(&master->idle_stack) + length(&master->wait_list);
}

uint64_t master_offers(const Master *master)
{
    return length(&master->offers);
}

bool master_lists(const Master *master, RankId worker)
{
    return master->workers[worker].after != &master->workers[worker];
}

RankId master_withdraw_offer(Master *master)
{
    Seat *seat = master->offers.after;
    leave(seat);
    return (RankId)(seat - master->workers);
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
    else if (message->kind == MESSAGE_OFFER || message->kind == MESSAGE_ASK)
        insert_after(master->offers.before, seat);

    Grant grant = pair(master);
    if (message->kind == MESSAGE_ASK && grant.donor == RANK_NONE) {
        leave(seat);
        grant.donor = message->from;
    }
    return grant;
}
