#include "master/office.h"

#include "master/master.h"

#include <stdlib.h>

typedef enum { TOLD_NOTHING, TOLD_SHORTAGE, TOLD_SURPLUS } Told;

struct Office {
    RankId leader;
    Master *workers;
    Master *deputies; /* NULL if there are none */
    Told told;        /* what the leader believes of this deputy */
};

Office *office_new(Hierarchy hierarchy, RankId leader)
{
    Office *office = malloc(sizeof *office);
    if (!office)
        return NULL;
    *office =
        (Office){leader, master_new(hierarchy.size), .deputies = hierarchy.group ? master_new(hierarchy.size) : NULL};
    if (office->workers && (office->deputies || !hierarchy.group))
        return office;
    office_free(office);
    return NULL;
}

void office_free(Office *office)
{
    master_free(office->workers);
    master_free(office->deputies);
    free(office);
}

static void pair(Master *master, Message message, MessageKind order, Outbox outbox)
{
    Grant grant = master_step(master, &message);
    if (grant.donor != RANK_NONE)
        outbox.send(outbox.context, grant.donor,
                    (Message){order, .position = message.position, .rank = grant.taker, .ticket = grant.ticket});
}

/* Gives up half of the offers, but no more than were asked for. Each PASS says how many follow it. */
static void share(Office *office, const Message *order, Outbox outbox)
{
    uint64_t half = (master_offers(office->workers) + 1) / 2, count = half < order->ticket ? half : order->ticket;
    do {
        Message pass = {MESSAGE_PASS, .position = order->position, .rank = RANK_NONE};
        if (count) {
            pass.rank = master_withdraw_offer(office->workers);
            pass.count = --count;
        }
        outbox.send(outbox.context, order->rank, pass);
    } while (count);
    office->told = TOLD_NOTHING;
}

static void take_over(Office *office, const Message *pass, Outbox outbox)
{
    /* An offer may come back to its own group after its worker has said something newer. */
    if (pass->rank != RANK_NONE && !master_lists(office->workers, pass->rank))
        pair(office->workers, (Message){MESSAGE_OFFER, pass->rank, .position = pass->position}, MESSAGE_GRANT, outbox);
    if (!pass->count && office->told == TOLD_SHORTAGE)
        office->told = TOLD_NOTHING;
}

/* Nothing is taken back: a group is often in balance for a moment, and an order that comes too late does no harm. */
static void report(Office *office, Position position, Outbox outbox)
{
    uint64_t takers = master_takers(office->workers);
    Told state = takers ? TOLD_SHORTAGE : master_offers(office->workers) ? TOLD_SURPLUS : office->told;
    if (state != office->told)
        outbox.send(outbox.context, office->leader,
                    (Message){takers ? MESSAGE_SHORTAGE : MESSAGE_SURPLUS, .position = position, .ticket = takers});
    office->told = state;
}

void office_step(Office *office, const Message *message, Outbox outbox)
{
    Message as_worker = *message;
    switch (message->kind) {
    case MESSAGE_SHORTAGE:
    case MESSAGE_SURPLUS:
        as_worker.kind = message->kind == MESSAGE_SHORTAGE ? MESSAGE_WAITING : MESSAGE_OFFER;
        pair(office->deputies, as_worker, MESSAGE_SHARE, outbox);
        return;
    case MESSAGE_SHARE: share(office, message, outbox); break;
    case MESSAGE_PASS: take_over(office, message, outbox); break;
    default: pair(office->workers, as_worker, MESSAGE_GRANT, outbox); break;
    }
    if (office->deputies)
        report(office, message->position, outbox);
}
