#include "worker/mailbox.h"

#include "tram/support/clock.h"

static void stamp(Mailbox *mailbox, Packet *packet, RankId copies)
{
    packet->message.from = mailbox->world.rank;
    packet->message.view = transport_view(mailbox->transport)->number;
    mailbox->statistics->bytes_sent += packet_words(packet) * sizeof(uint64_t) * (size_t)copies;
}

void mailbox_send(Mailbox *mailbox, RankId to, Packet *packet)
{
    stamp(mailbox, packet, to != mailbox->world.rank && view_has(transport_view(mailbox->transport), to));
    if (to == mailbox->world.rank)
        queue_push(&mailbox->own, packet);
    else
        transport_send(mailbox->transport, to, packet);
}

void mailbox_broadcast(Mailbox *mailbox, Packet *packet)
{
    stamp(mailbox, packet, view_count(transport_view(mailbox->transport)) - 1);
    transport_broadcast(mailbox->transport, packet);
}

void mailbox_send_message(Mailbox *mailbox, RankId to, Message message)
{
    mailbox_send(mailbox, to, packet_new(message, NULL, 0));
}

void mailbox_deliver_own(Mailbox *mailbox)
{
    while (mailbox->own.first)
        mailbox->receive(mailbox->context, queue_pop(&mailbox->own));
}

void mailbox_poll(Mailbox *mailbox)
{
    for (Packet *packet; (packet = mailbox->own.first ? queue_pop(&mailbox->own) : transport_poll(mailbox->transport));)
        mailbox->receive(mailbox->context, packet);
    mailbox->on_poll(mailbox->context, false);
}

void mailbox_wait(Mailbox *mailbox, State state)
{
    Packet *packet = queue_pop(&mailbox->own);
    if (!packet) {
        mailbox->on_poll(mailbox->context, true);
        double since = clock_seconds();
        packet = transport_wait(mailbox->transport);
        statistics_add_wait(mailbox->statistics, since, state);
    }
    mailbox->receive(mailbox->context, packet);
}
