/* A packet from the carrier is sorted by the view: it is dropped, held until its view comes, or ready to be delivered.
 *
 * A call that every member makes is no MPI collective, which would wait for a dead rank for ever. Each member sends the
 * front rank its PART, and gets a VERDICT if it needs one. */
#include "worker/transport.h"

#include "tram/support/clock.h"

#include <assert.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct Transport {
    Carrier carrier;
    World world;
    View *view;
    PacketQueue unsorted, early, ready;
    PacketQueue collective; /* PART and VERDICT packets */
    uint64_t balance;       /* other packets: those sent less those received, modulo 2^64 */
    uint32_t last_awaited;  /* a rank that joined in a later view than this takes no part in collective calls */
};

Transport *transport_new(Carrier carrier, World world, const View *view)
{
    Transport *transport = resize(NULL, 1, sizeof *transport);
    *transport = (Transport){carrier, world, view_new(world.size, world.size), .last_awaited = UINT32_MAX};
    if (!transport->view)
        errx(EXIT_FAILURE, "error: out of memory for messages between ranks");
    if (view)
        memcpy(transport->view, view, view_bytes(transport->view));
    return transport;
}

void transport_close(Transport *transport)
{
    if (transport->carrier.close)
        transport->carrier.close(transport->carrier.context);
    queue_clear(&transport->unsorted);
    queue_clear(&transport->early);
    queue_clear(&transport->ready);
    queue_clear(&transport->collective);
    free(transport->view);
    free(transport);
}

World transport_world(const Transport *transport)
{
    return transport->world;
}

const View *transport_view(const Transport *transport)
{
    return transport->view;
}

Packet *view_packet(const View *view)
{
    return packet_new((Message){.kind = MESSAGE_VIEW}, view, view_bytes(view));
}

bool transport_is_cut_off(const Transport *transport)
{
    return !view_has(transport->view, transport->world.rank) || !view_has(transport->view, RANK_FRONT);
}

/* Sending. */

static bool is_collective(const Packet *packet)
{
    return packet->message.kind == MESSAGE_PART || packet->message.kind == MESSAGE_VERDICT;
}

static void stamp(Transport *transport, Packet *packet, RankId copies)
{
    packet->message.from = transport->world.rank;
    packet->message.view = transport->view->number;
    transport->balance += is_collective(packet) ? 0 : (uint64_t)copies;
}

void transport_send(Transport *transport, RankId to, Packet *packet)
{
    assert(to != transport->world.rank);
    if (!view_has(transport->view, to)) {
        free(packet);
        return;
    }
    stamp(transport, packet, 1);
    transport->carrier.send(transport->carrier.context, to, packet);
}

void transport_broadcast(Transport *transport, Packet *packet)
{
    if (transport->carrier.broadcast) {
        stamp(transport, packet, transport->world.size - 1);
        transport->carrier.broadcast(transport->carrier.context, packet);
        return;
    }
    for (RankId to = 0; to < transport->world.size; to++)
        if (to != transport->world.rank && view_has(transport->view, to))
            transport_send(transport, to, packet_copy(packet));
    free(packet);
}

/* Receiving. */

/* The dead rank is told too, since it may only have been stopped. */
static Packet *announce_death(Transport *transport, RankId rank)
{
    Packet *packet = view_packet(transport->view);
    View *next = (View *)packet->words;
    view_next(next);
    view_change(next, rank, STANDING_DEAD);
    transport_broadcast(transport, packet_copy(packet));
    return packet;
}

static void install(Transport *transport, const Packet *packet)
{
    const View *next = (const View *)packet->words;
    assert(next->number == transport->view->number + 1 && next->size == transport->world.size);
    memcpy(transport->view, next, view_bytes(next));
    queue_move(&transport->early, &transport->unsorted);
    queue_move(&transport->unsorted, &transport->early);
}

/* Sorts one packet, and returns whether there was one. */
static bool sort_next(Transport *transport, bool waits)
{
    Packet *packet = queue_pop(&transport->unsorted);
    if (!packet && !(packet = transport->carrier.receive(transport->carrier.context, waits)))
        return false;
    if (packet->message.kind == MESSAGE_SILENT) {
        RankId silent = packet->message.rank;
        free(packet);
        packet = announce_death(transport, silent);
    }
    if (packet->message.kind == MESSAGE_VIEW) {
        install(transport, packet);
        queue_push(&transport->ready, packet);
        return true;
    }

    switch (view_admit(transport->view, transport->world.rank, &packet->message)) {
    case ADMISSION_DROP: free(packet); break;
    case ADMISSION_HOLD: queue_push(&transport->early, packet); break;
    case ADMISSION_DELIVER:
        transport->balance -= !is_collective(packet);
        queue_push(is_collective(packet) ? &transport->collective : &transport->ready, packet);
        break;
    }
    return true;
}

static Packet *next_ready(Transport *transport, bool waits)
{
    while (!transport->ready.first && sort_next(transport, waits))
        continue;
    return queue_pop(&transport->ready);
}

Packet *transport_poll(Transport *transport)
{
    return next_ready(transport, false);
}

Packet *transport_wait(Transport *transport)
{
    return next_ready(transport, true);
}

double transport_pause(double waited)
{
    /* A wait spins at first, since even a short sleep costs some 60 microseconds.
     * After that it sleeps for a share of the time it has waited, which bounds the delay that sleeping adds. */
    const double spin = 300e-6, share = 0.05, longest = 2e-3;
    return waited < spin ? 0 : fmin(waited * share, longest);
}

void transport_back_off(World world, double since)
{
    /* With more ranks than cores, a rank that spins holds up the one that it waits for. To yield would be no cure: that
     * gives any other program a whole slice of time, where a sleeper is soon woken. */
    const double crowded_spin = 20e-6, shortest = 1e-6;
    double waited = clock_seconds() - since, pause = transport_pause(waited);
    if (world.neighbours > world.cores && waited > crowded_spin)
        pause = fmax(pause, shortest);
    if (pause > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
}

/* Calls that every member makes. */

/* A view has come during a collective call. Drops its packet, and those that are ready but from a rank that it lost. */
static void drop_outdated(Transport *transport)
{
    PacketQueue all = transport->ready;
    transport->ready = (PacketQueue){0};
    for (Packet *packet; (packet = queue_pop(&all));) {
        if (packet->message.kind == MESSAGE_VIEW ||
            view_admit(transport->view, transport->world.rank, &packet->message) == ADMISSION_DROP)
            free(packet);
        else
            queue_push(&transport->ready, packet);
    }
}

/* The next PART or VERDICT from that rank, or NULL if none will come. */
static Packet *await_collective(Transport *transport, RankId from)
{
    for (Packet *searched = NULL;;) {
        for (Packet *packet; (packet = searched ? searched->next : transport->collective.first); searched = packet)
            if (packet->message.from == from)
                return queue_take_after(&transport->collective, searched);
        if (transport_is_cut_off(transport) || !view_has_since(transport->view, from, transport->last_awaited))
            return NULL;
        uint32_t number = transport->view->number;
        sort_next(transport, true);
        if (transport->view->number != number)
            drop_outdated(transport);
    }
}

PacketQueue transport_gather(Transport *transport, Packet *own)
{
    PacketQueue all = {0};
    own->message.kind = MESSAGE_PART;
    if (!transport_is_front(transport)) {
        transport_send(transport, RANK_FRONT, own);
        return all;
    }
    own->message.from = RANK_FRONT;
    queue_push(&all, own);
    for (RankId from = RANK_FRONT + 1; from < transport->world.size; from++) {
        Packet *part = await_collective(transport, from);
        if (part)
            queue_push(&all, part);
    }
    return all;
}

/* The front rank judges the values of all, which are the `count` of each part. A rank that is cut off gets true. */
static bool decide(Transport *transport, uint64_t value, bool (*judge)(const Transport *, const Packet *parts))
{
    PacketQueue parts = transport_gather(transport, packet_new((Message){.count = value}, NULL, 0));
    if (!transport_is_front(transport)) {
        Packet *verdict = await_collective(transport, RANK_FRONT);
        bool yes = !verdict || verdict->message.count;
        free(verdict);
        return yes;
    }
    bool yes = judge(transport, parts.first);
    for (const Packet *part = parts.first->next; part; part = part->next)
        transport_send(transport, part->message.from,
                       packet_new((Message){.kind = MESSAGE_VERDICT, .count = yes}, NULL, 0));
    queue_clear(&parts);
    return yes;
}

static bool all_say_yes(const Transport *transport, const Packet *parts)
{
    (void)transport;
    while (parts && parts->message.count)
        parts = parts->next;
    return !parts;
}

static bool all_are_equal(const Transport *transport, const Packet *parts)
{
    (void)transport;
    while (parts->next && parts->next->message.count == parts->message.count)
        parts = parts->next;
    return !parts->next;
}

/* MPI_Finalize needs every message received. Nothing more is sent, so that holds once the balances sum to 0. They never
 * will after a change of view, but then MPI_Finalize is not called. */
static bool none_travels(const Transport *transport, const Packet *parts)
{
    uint64_t travelling = 0;
    for (; parts; parts = parts->next)
        travelling += parts->message.count;
    return !travelling || transport->view->number;
}

void transport_drain(Transport *transport)
{
    transport->last_awaited = transport->view->number;
    while (!decide(transport, transport->balance, none_travels))
        continue;
    queue_clear(&transport->ready);
}

bool transport_agree(Transport *transport, bool yes)
{
    return decide(transport, yes, all_say_yes);
}

bool transport_all_same(Transport *transport, uint64_t value)
{
    return decide(transport, value, all_are_equal);
}
