#include "master/matchmaker.h"

#include "master/master.h"

#include <assert.h>
#include <stdlib.h>

typedef enum { REPORTED_NOTHING, REPORTED_SHORTAGE, REPORTED_SURPLUS } Reported;

struct Matchmaker {
    RankId leader;
    Master *workers;
    Master *submasters; /* NULL if there are none */
    Reported reported;  /* what the leader believes of this submaster */
};

RankId master_of(Hierarchy hierarchy, const View *view, RankId leader, RankId worker)
{
    if (!hierarchy.group)
        return leader;
    RankId first = worker - worker % hierarchy.group;
    while (first < worker && !view_has(view, first))
        first++;
    return first;
}

Matchmaker *matchmaker_new(Hierarchy hierarchy, RankId leader)
{
    Matchmaker *matchmaker = malloc(sizeof *matchmaker);
    if (!matchmaker)
        return NULL;
    *matchmaker = (Matchmaker){leader, master_new(hierarchy.size),
                               .submasters = hierarchy.group ? master_new(hierarchy.size) : NULL};
    if (matchmaker->workers && (matchmaker->submasters || !hierarchy.group))
        return matchmaker;
    matchmaker_free(matchmaker);
    return NULL;
}

void matchmaker_free(Matchmaker *matchmaker)
{
    master_free(matchmaker->workers);
    master_free(matchmaker->submasters);
    free(matchmaker);
}

static void pair(Master *master, Message message, MessageKind order, Outbox outbox)
{
    Grant grant = master_step(master, &message);
    if (grant.donor != RANK_NONE)
        outbox.send(outbox.context, grant.donor,
                    (Message){order, .position = message.position, .rank = grant.taker, .ticket = grant.ticket});
}

/* Gives up half of the offers, but no more than were asked for. Each PASS says how many follow it. */
static void share(Matchmaker *matchmaker, const Message *order, Outbox outbox)
{
    uint64_t half = (master_offers(matchmaker->workers) + 1) / 2, count = half < order->ticket ? half : order->ticket;
    do {
        Message pass = {MESSAGE_PASS, .position = order->position, .rank = RANK_NONE};
        if (count) {
            pass.rank = master_withdraw_offer(matchmaker->workers);
            pass.count = --count;
        }
        outbox.send(outbox.context, order->rank, pass);
    } while (count);
    matchmaker->reported = REPORTED_NOTHING;
}

static void take_over(Matchmaker *matchmaker, const Message *pass, Outbox outbox)
{
    /* An offer may come back to its own group after its worker has said something newer. */
    if (pass->rank != RANK_NONE && !master_lists(matchmaker->workers, pass->rank))
        pair(matchmaker->workers, (Message){MESSAGE_OFFER, pass->rank, .position = pass->position}, MESSAGE_GRANT,
             outbox);
    if (!pass->count && matchmaker->reported == REPORTED_SHORTAGE)
        matchmaker->reported = REPORTED_NOTHING;
}

/* Tells the leader of a new shortage or surplus. It never says that one is over: a group is often in balance only for
 * a moment, and a SHARE that comes too late does no harm. */
static void report(Matchmaker *matchmaker, Position position, Outbox outbox)
{
    uint64_t takers = master_takers(matchmaker->workers);
    if (takers && matchmaker->reported != REPORTED_SHORTAGE) {
        matchmaker->reported = REPORTED_SHORTAGE;
        outbox.send(outbox.context, matchmaker->leader,
                    (Message){MESSAGE_SHORTAGE, .position = position, .ticket = takers});
    } else if (master_offers(matchmaker->workers) && matchmaker->reported != REPORTED_SURPLUS) {
        matchmaker->reported = REPORTED_SURPLUS;
        outbox.send(outbox.context, matchmaker->leader, (Message){MESSAGE_SURPLUS, .position = position});
    }
}

void matchmaker_step(Matchmaker *matchmaker, const Message *message, Outbox outbox)
{
    assert(message_is_for_matchmaker(message->kind));
    Message as_worker = *message;
    switch (message->kind) {
    case MESSAGE_SHORTAGE:
    case MESSAGE_SURPLUS:
        as_worker.kind = message->kind == MESSAGE_SHORTAGE ? MESSAGE_WAITING : MESSAGE_OFFER;
        pair(matchmaker->submasters, as_worker, MESSAGE_SHARE, outbox);
        return;
    case MESSAGE_SHARE: share(matchmaker, message, outbox); break;
    case MESSAGE_PASS: take_over(matchmaker, message, outbox); break;
    default: pair(matchmaker->workers, as_worker, MESSAGE_GRANT, outbox); break;
    }
    if (matchmaker->submasters)
        report(matchmaker, message->position, outbox);
}
