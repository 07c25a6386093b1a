#include "worker/pool/membership.h"

#include "tram/support/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A job that is over sooner could not use another rank. */
#define FIRST_REPORT_SECONDS 4e-3
#define LOOK_SECONDS 1e-3
/* To join again means to read the text again, so a rank does not give up at a short gap between two reductions. */
#define SPARE_SECONDS 50e-3

/* Envelopes. The pool's transport overwrites a message's sender and view, and acts on some kinds. So those are moved to
 * a label after the packet's last word, which spares a copy of the rest. */

typedef struct {
    uint64_t group, length;
    MessageKind kind;
    RankId from;
    uint32_t view, unused;
} Label;

Packet *envelope_seal(Packet *packet, uint64_t group)
{
    Label label = {group, packet->length, packet->message.kind, packet->message.from, .view = packet->message.view};
    size_t words = (packet->length + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    packet = resize(packet, 1, sizeof *packet + words * sizeof(uint64_t) + sizeof label);
    memcpy(packet->words + words, &label, sizeof label);
    packet->length = words * sizeof(uint64_t) + sizeof label;
    packet->message.kind = MESSAGE_ENVELOPE;
    return packet;
}

/* Puts the packet in the inbox, or frees it if it is another group's. */
static void open_envelope(Membership *membership, Packet *packet)
{
    Label label;
    memcpy(&label, packet_bytes(packet) + packet->length - sizeof label, sizeof label);
    if (label.group != membership->number || membership->dismissed) {
        free(packet);
        return;
    }
    packet->length = label.length;
    packet->message.kind = label.kind;
    packet->message.from = label.from;
    packet->message.view = label.view;
    queue_push(&membership->inbox, packet);

    /* The worker may be where it looks at no messages, as in a long parse. */
    RankId seat = transport_world(membership->transport).rank;
    if (label.kind == MESSAGE_VIEW && !view_has((const View *)packet->words, seat))
        membership->cancelled = membership->dismissed = true;
}

/* Listening. */

/* A rank that was stopped for too long wakes to find that the pool has gone on without it. */
static Packet *next_from_pool(const Membership *membership, bool waits)
{
    Packet *packet = waits ? transport_wait(membership->pool) : transport_poll(membership->pool);
    if (transport_is_cut_off(membership->pool))
        _exit(EXIT_FAILURE);
    return packet;
}

static void sort(Membership *membership, Packet *packet)
{
    switch (packet->message.kind) {
    case MESSAGE_ENVELOPE: open_envelope(membership, packet); return;
    case MESSAGE_INPUT: queue_push(&membership->input, packet); return;
    case MESSAGE_CREDIT: membership->uncredited -= (int64_t)packet->message.count; break;
    case MESSAGE_CANCEL: membership->cancelled = true; break;
    default: break;
    }
    free(packet);
}

void membership_listen(Membership *membership, bool waits)
{
    for (Packet *packet; (packet = next_from_pool(membership, waits)); waits = false)
        sort(membership, packet);
}

static void report_if_due(Membership *membership, double now)
{
    if (now < membership->last_look + LOOK_SECONDS)
        return;
    membership->last_look = now;
    if (membership->load == LOAD_SPARE && now < membership->last_work + SPARE_SECONDS)
        return;
    if (membership->has_reported && membership->load == membership->reported)
        return;
    membership->has_reported = true;
    membership->reported = membership->load;
    transport_send(membership->pool, RANK_FRONT,
                   packet_new((Message){.kind = MESSAGE_LOAD, .count = membership->load}, NULL, 0));
}

void membership_bear(Membership *membership, Load load)
{
    if (load == LOAD_SPARE && membership->load != LOAD_SPARE)
        membership->last_work = clock_seconds();
    membership->load = load;
}

void membership_look(Membership *membership)
{
    double now = clock_seconds();
    if (now >= membership->last_look + LOOK_SECONDS)
        membership_listen(membership, false);
    report_if_due(membership, now);
}

/* The group's carrier. */

/* Once it is dismissed, a rank is as good as dead to the group, and must not report its own cancellation. */
static void send_in_envelope(Membership *membership, RankId to, Packet *packet)
{
    if (membership->dismissed)
        free(packet);
    else
        transport_send(membership->pool, group_seat(membership->front, to), envelope_seal(packet, membership->number));
}

/* A front that waits for a slow client must still listen, and would hoard all that the others print meanwhile. So they
 * follow their output with a BILL now and then, and wait if too many are unanswered. */
static void bill_for(Membership *membership, size_t length)
{
    membership->unbilled += length;
    if (membership->unbilled < CREDIT_LEAST)
        return;
    Message bill = {
        .kind = MESSAGE_BILL, .rank = transport_world(membership->pool).rank, .count = membership->unbilled};
    send_in_envelope(membership, RANK_FRONT, packet_new(bill, NULL, 0));
    membership->uncredited += (int64_t)membership->unbilled;
    membership->unbilled = 0;
    while (membership->uncredited > UNCREDITED_MOST && !membership->cancelled)
        membership_listen(membership, true);
}

static void send(void *context, RankId to, Packet *packet)
{
    bool is_output = packet->message.kind == MESSAGE_TEXT || packet->message.kind == MESSAGE_EVENT;
    size_t length = packet->length;
    send_in_envelope(context, to, packet);
    if (is_output)
        bill_for(context, length);
}

static Packet *next_in_inbox(Membership *membership)
{
    Packet *packet;
    while ((packet = queue_pop(&membership->inbox)) && packet->message.kind == MESSAGE_BILL) {
        packet->message.kind = MESSAGE_CREDIT;
        transport_send(membership->pool, packet->message.rank, packet);
    }
    return packet;
}

static Packet *receive(void *context, bool waits)
{
    Membership *membership = context;
    for (double since = 0;;) {
        Packet *packet = next_in_inbox(membership);
        if (packet)
            return packet;
        if ((packet = next_from_pool(membership, false))) {
            sort(membership, packet);
            continue;
        }
        double now = clock_seconds();
        report_if_due(membership, now);
        if (!waits)
            return NULL;
        since = since ? since : now;
        transport_back_off(transport_world(membership->pool), since);
    }
}

/* Joining and leaving. */

Packet *join_packet(const Group *group, const void *job, size_t length)
{
    size_t view_size = view_bytes(group->view);
    Message message = {.kind = MESSAGE_JOIN, .rank = group->front, .count = group->number};
    Packet *packet = packet_new(message, NULL, view_size + length);
    memcpy(mempcpy(packet_bytes(packet), group->view, view_size), job, length);
    return packet;
}

const char *join_job(Packet *join, size_t *length)
{
    size_t view_size = view_bytes((const View *)join->words);
    *length = join->length - view_size;
    return packet_bytes(join) + view_size;
}

static void enter(Membership *membership, const Packet *join)
{
    World world = transport_world(membership->pool);
    world.rank = group_seat(join->message.rank, world.rank);
    *membership =
        (Membership){membership->pool,
                     transport_new((Carrier){membership, send, .receive = receive}, world, (const View *)join->words),
                     .number = join->message.count,
                     .front = join->message.rank,
                     .load = LOAD_BUSY,
                     .last_look = clock_seconds() + FIRST_REPORT_SECONDS - LOOK_SECONDS};
}

Packet *membership_join(Membership *membership)
{
    PacketQueue early = {0};
    Packet *packet;
    while ((packet = next_from_pool(membership, true))->message.kind != MESSAGE_JOIN) {
        MessageKind kind = packet->message.kind;
        /* The coordinator's packets keep their order, so none of those is early. */
        if (kind == MESSAGE_ENVELOPE && packet->message.from != RANK_FRONT)
            queue_push(&early, packet);
        else
            free(packet);
        if (kind == MESSAGE_STOP) {
            queue_clear(&early);
            return NULL;
        }
    }
    enter(membership, packet);
    while (early.first)
        open_envelope(membership, queue_pop(&early));
    return packet;
}

void membership_leave(Membership *membership, const void *output, size_t length)
{
    transport_close(membership->transport);
    queue_clear(&membership->inbox);
    queue_clear(&membership->input);
    transport_send(membership->pool, RANK_FRONT, packet_new((Message){.kind = MESSAGE_FREE}, output, length));
}
