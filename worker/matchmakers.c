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

/* False for a DISMISS of a reduction that has not been announced in this view. */
static bool add_or_remove(Matchmakers *matchmakers, const Message *message)
{
    Held **place = find(matchmakers, message->position);
    if (message->kind == MESSAGE_DISMISS) {
        bool is_held = *place;
        if (is_held)
            remove_at(place);
        return is_held;
    }
    assert(!*place);
    *place = resize(NULL, 1, sizeof **place);
    **place = (Held){message->position, .matchmaker = matchmaker_new(matchmakers->hierarchy, message->rank)};
    if (!(*place)->matchmaker)
        errx(EXIT_FAILURE, "error: out of memory for the master");
    return true;
}

/* Nothing goes to this rank or to the leader. */
static void tell(Matchmakers *matchmakers, RankId to, Message message)
{
    if (to != matchmakers->mailbox->world.rank && to != message.rank)
        mailbox_send_message(matchmakers->mailbox, to, message);
}

static bool is_submaster(const Matchmakers *matchmakers, RankId rank)
{
    const View *view = transport_view(matchmakers->mailbox->transport);
    return matchmakers->hierarchy.group && master_of(matchmakers->hierarchy, view, RANK_NONE, rank) == rank;
}

static void tell_group(Matchmakers *matchmakers, Message message)
{
    Hierarchy hierarchy = matchmakers->hierarchy;
    for (RankId to = matchmakers->mailbox->world.rank + 1; to % hierarchy.group && to < hierarchy.size; to++)
        tell(matchmakers, to, message);
}

void matchmakers_broadcast(Matchmakers *matchmakers, Message message)
{
    message.rank = matchmakers->mailbox->world.rank;
    add_or_remove(matchmakers, &message);
    for (RankId to = 0; to < matchmakers->hierarchy.size; to++)
        if (!matchmakers->hierarchy.group || is_submaster(matchmakers, to))
            tell(matchmakers, to, message);
    if (is_submaster(matchmakers, message.rank))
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
    } else if ((message->kind == MESSAGE_INVITE || message->kind == MESSAGE_DISMISS) &&
               is_submaster(matchmakers, matchmakers->mailbox->world.rank) && add_or_remove(matchmakers, message)) {
        tell_group(matchmakers, *message);
    }
}

void matchmakers_clear(Matchmakers *matchmakers)
{
    while (matchmakers->held)
        remove_at(&matchmakers->held);
}
