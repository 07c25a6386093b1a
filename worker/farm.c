#include "worker/farm.h"

#include <stdlib.h>
#include <string.h>

enum {
    ITEMS_AHEAD = 2,        /* items that a rank holds, so that it need not wait for the next */
    WORKING_FRONT_MOST = 8, /* ranks; among more, the front rank only deals, so that none waits for it */
};

static Packet *text_packet(const Transport *transport, MessageKind kind, uint64_t number, const char *text)
{
    Message message = {.kind = kind, .from = transport_world(transport).rank, .count = number};
    return packet_new(message, text, text ? strlen(text) + 1 : 0);
}

void farm_serve(Transport *transport, FarmHandler handler)
{
    Packet *packet;
    for (; (packet = transport_wait(transport))->message.kind != MESSAGE_STOP; free(packet)) {
        char *reply = handler.run(handler.context, packet_bytes(packet));
        if (packet->message.kind == MESSAGE_ITEM)
            transport_send(transport, RANK_FRONT, text_packet(transport, MESSAGE_REPLY, packet->message.count, reply));
        free(reply);
    }
    free(packet);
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
    size_t count, dealt, unanswered;
} Farm;

static void deal(Farm *farm, RankId rank)
{
    if (farm->dealt == farm->count)
        return;
    size_t number = farm->dealt++;
    transport_send(farm->transport, rank, text_packet(farm->transport, MESSAGE_ITEM, number, farm->requests[number]));
    farm->unanswered++;
}

void farm_map(Transport *transport, FarmHandler handler, size_t count, const char *const *requests, char **replies)
{
    RankId size = transport_world(transport).size;
    bool works = size <= WORKING_FRONT_MOST;
    /* The front rank keeps the first item, so that it has one however few there are. */
    Farm farm = {transport, requests, count, .dealt = works && count ? 1 : 0};
    for (int round = 0; round < ITEMS_AHEAD; round++)
        for (RankId rank = RANK_FRONT + 1; rank < size; rank++)
            deal(&farm, rank);
    if (works && count)
        replies[0] = handler.run(handler.context, requests[0]);

    while (farm.dealt < count || farm.unanswered) {
        Packet *reply = NULL;
        if (!works || farm.dealt == count)
            reply = transport_wait(transport);
        else if (farm.unanswered)
            reply = transport_poll(transport);
        if (!reply) {
            size_t number = farm.dealt++;
            replies[number] = handler.run(handler.context, requests[number]);
            continue;
        }
        farm.unanswered--;
        deal(&farm, reply->message.from);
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
