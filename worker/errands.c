#include "worker/errands.h"

#include <stdlib.h>
#include <string.h>

enum {
    IN_HAND = 2,     /* errands that a rank holds, so that it need not wait for the next */
    FRONT_WORKS = 8, /* in a larger world the front rank does more good by dealing without delay */
};

static Parcel *text_parcel(const Link *link, MessageKind kind, uint64_t number, const char *text)
{
    Message message = {.kind = kind, .from = link_world(link).rank, .count = number};
    return parcel_new(message, text, text ? strlen(text) + 1 : 0);
}

void errands_serve(Link *link, Runner runner)
{
    Parcel *order;
    for (; (order = link_wait(link))->message.kind != MESSAGE_STOP; free(order)) {
        char *reply = runner.run(runner.context, parcel_bytes(order));
        if (order->message.kind == MESSAGE_ERRAND)
            link_send(link, RANK_FRONT, text_parcel(link, MESSAGE_REPLY, order->message.count, reply));
        free(reply);
    }
    free(order);
    link_drain(link);
}

void errands_tell(Link *link, const char *request)
{
    if (link_world(link).size > 1)
        link_broadcast(link, text_parcel(link, MESSAGE_TELL, 0, request));
}

typedef struct {
    Link *link;
    const char *const *requests;
    size_t count, dealt, away;
} Spread;

static void deal(Spread *spread, RankId rank)
{
    if (spread->dealt == spread->count)
        return;
    size_t number = spread->dealt++;
    link_send(spread->link, rank, text_parcel(spread->link, MESSAGE_ERRAND, number, spread->requests[number]));
    spread->away++;
}

void errands_spread(Link *link, Runner runner, size_t count, const char *const *requests, char **replies)
{
    RankId size = link_world(link).size;
    bool works = size <= FRONT_WORKS;
    Spread spread = {link, requests, count, .dealt = works && count};
    for (int round = 0; round < IN_HAND; round++)
        for (RankId rank = RANK_FRONT + 1; rank < size; rank++)
            deal(&spread, rank);
    if (works && count)
        replies[0] = runner.run(runner.context, requests[0]);

    while (spread.dealt < count || spread.away) {
        Parcel *reply = !works || spread.dealt == count ? link_wait(link) : spread.away ? link_poll(link) : NULL;
        if (!reply) {
            size_t number = spread.dealt++;
            replies[number] = runner.run(runner.context, requests[number]);
            continue;
        }
        spread.away--;
        deal(&spread, reply->message.from);
        replies[reply->message.count] =
            reply->length ? memcpy(resize(NULL, reply->length, 1), reply->words, reply->length) : NULL;
        free(reply);
    }
}

void errands_dismiss(Link *link)
{
    if (link_world(link).size > 1)
        link_broadcast(link, text_parcel(link, MESSAGE_STOP, 0, NULL));
    link_drain(link);
}
