#include "worker/farm.h"

#include <stdlib.h>
#include <string.h>

enum {
    IN_HAND = 2,     /* items that a rank holds, so that it need not wait for the next */
    FRONT_WORKS = 8, /* in a larger world the front rank does more good by dealing without delay */
};

static Packet *text_packet(const Transport *transport, MessageKind kind, uint64_t number, const char *text)
{
    Message message = {.kind = kind, .from = transport_world(transport).rank, .count = number};
    return packet_new(message, text, text ? strlen(text) + 1 : 0);
}

void farm_serve(Transport *transport, FarmHandler handler)
{
    Packet *order;
    for (; (order = transport_wait(transport))->message.kind != MESSAGE_STOP; free(order)) {
        char *reply = handler.run(handler.context, packet_bytes(order));
        if (order->message.kind == MESSAGE_ITEM)
            transport_send(transport, RANK_FRONT, text_packet(transport, MESSAGE_REPLY, order->message.count, reply));
        free(reply);
    }
    free(order);
    transport_drain(transport);
}

void farm_broadcast(Transport *transport, const char *request)
{
    if (transport_world(transport).size > 1)
        transport_broadcast(transport, text_packet(transport, MESSAGE_COMMON_ITEM, 0, request));
}

typedef struct {
    Transport *transport;
    const char *const *requests;
    size_t count, dealt, away;
} Spread;

static void deal(Spread *spread, RankId rank)
{
    if (spread->dealt == spread->count)
        return;
    size_t number = spread->dealt++;
    transport_send(spread->transport, rank,
                   text_packet(spread->transport, MESSAGE_ITEM, number, spread->requests[number]));
    spread->away++;
}

void farm_map(Transport *transport, FarmHandler handler, size_t count, const char *const *requests, char **replies)
{
    RankId size = transport_world(transport).size;
    bool works = size <= FRONT_WORKS;
    Spread spread = {transport, requests, count, .dealt = works && count};
    for (int round = 0; round < IN_HAND; round++)
        for (RankId rank = RANK_FRONT + 1; rank < size; rank++)
            deal(&spread, rank);
    if (works && count)
        replies[0] = handler.run(handler.context, requests[0]);

    while (spread.dealt < count || spread.away) {
        Packet *reply = !works || spread.dealt == count ? transport_wait(transport)
                        : spread.away                   ? transport_poll(transport)
                                                        : NULL;
        if (!reply) {
            size_t number = spread.dealt++;
            replies[number] = handler.run(handler.context, requests[number]);
            continue;
        }
        spread.away--;
        deal(&spread, reply->message.from);
        replies[reply->message.count] =
            reply->length ? memcpy(resize(NULL, reply->length, 1), reply->words, reply->length) : NULL;
        free(reply);
    }
}

void farm_stop(Transport *transport)
{
    if (transport_world(transport).size > 1)
        transport_broadcast(transport, text_packet(transport, MESSAGE_STOP, 0, NULL));
    transport_drain(transport);
}
