#include "worker/matchmakers.h"

#include <assert.h>
#include <err.h>
#include <stdlib.h>

typedef struct Held {
    Position position;
    Matchmaker *matchmaker;
    struct Held *next;
} Held;

static Held **find(Matchmakers *matchmakers, Position position)
{
    Held **place = &matchmakers->held;
    while (*place && !position_equal((*place)->position, position))
        place = &(*place)->next;
    return place;
}

static void remove_at(Held **place)
{
    Held *held = *place;
    *place = held->next;
    matchmaker_free(held->matchmaker);
    free(held);
}

static void add_or_remove(Matchmakers *matchmakers, const Message *message)
{
    Held **place = find(matchmakers, message->position);
    if (message->kind == MESSAGE_DISMISS) {
        assert(*place);
        remove_at(place);
        return;
    }
    assert(!*place);
    *place = resize(NULL, 1, sizeof **place);
    **place = (Held){message->position, .matchmaker = matchmaker_new(matchmakers->hierarchy, message->rank)};
    if (!(*place)->matchmaker)
        errx(EXIT_FAILURE, "error: out of memory for the master");
}

/* To every `stride`th rank from `first` up to `end`, but this one and the leader. */
static void tell(Matchmakers *matchmakers, RankId first, RankId end, RankId stride, Message message)
{
    World world = matchmakers->mailbox->world;
    for (RankId to = first; to < end && to < world.size; to += stride)
        if (to != world.rank && to != message.rank)
            mailbox_send_message(matchmakers->mailbox, to, message);
}

static bool is_submaster(const Matchmakers *matchmakers)
{
    return matchmakers->hierarchy.group && matchmakers->mailbox->world.rank % matchmakers->hierarchy.group == 0;
}

static void tell_group(Matchmakers *matchmakers, Message message)
{
    RankId rank = matchmakers->mailbox->world.rank;
    tell(matchmakers, rank, rank + matchmakers->hierarchy.group, 1, message);
}

void matchmakers_broadcast(Matchmakers *matchmakers, Message message)
{
    Hierarchy hierarchy = matchmakers->hierarchy;
    message.rank = matchmakers->mailbox->world.rank;
    add_or_remove(matchmakers, &message);
    tell(matchmakers, 0, hierarchy.size, hierarchy.group ? hierarchy.group : 1, message);
    if (is_submaster(matchmakers))
        tell_group(matchmakers, message);
}

static void send(void *mailbox, RankId to, Message message)
{
    mailbox_send_message(mailbox, to, message);
}

void matchmakers_receive(Matchmakers *matchmakers, const Message *message)
{
    if (message_is_for_matchmaker(message->kind)) {
        const Held *held = *find(matchmakers, message->position);
        if (held)
            matchmaker_step(held->matchmaker, message, (Outbox){matchmakers->mailbox, send});
    } else if ((message->kind == MESSAGE_INVITE || message->kind == MESSAGE_DISMISS) && is_submaster(matchmakers)) {
        add_or_remove(matchmakers, message);
        tell_group(matchmakers, *message);
    }
}

void matchmakers_clear(Matchmakers *matchmakers)
{
    while (matchmakers->held)
        remove_at(&matchmakers->held);
}
