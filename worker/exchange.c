#include "worker/reduction.h"

#include "tram/support/clock.h"
#include "worker/wire.h"

#include <assert.h>
#include <stdlib.h>

/* In bytes, between two ranks. The first must be the smaller, or a sender would wait for news that is not due. */
enum { TAKEN_WORTH_TELLING = 64 << 10, BACKLOG_MOST = 256 << 10 };

typedef struct {
    bool volunteers;
    size_t backlog; /* sent to it, and not known to be taken */
    size_t taken;   /* from it, which it has not been told */
} Peer;

struct Meeting {
    Exchange exchange;
    Tasks *tasks;
    DriverKind driver;
    uint64_t number;
    bool is_open;
    bool is_due;   /* this rank has been admitted, and has not yet gone */
    Task task;     /* the driver's work, on a member other than the leader */
    RankId *ranks; /* by member */
    Peer *peers;   /* by rank */
    unsigned volunteers;
    Member unanswered; /* the ADJOURNs */
    PacketQueue parcels;
    Packet *received, *encoded; /* which the driver may still be reading */
};

static const ExchangeCalls calls;

/* Most reductions need none, so it is made when it is first asked for. */
static Meeting *meeting_of(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    if (reduction->meeting)
        return reduction->meeting;
    size_t size = (size_t)tasks->mailbox->world.size;
    Meeting *meeting = reduction->meeting = resize(NULL, 1, sizeof *meeting);
    *meeting = (Meeting){.exchange.calls = &calls,
                         .tasks = tasks,
                         .ranks = resize(NULL, size, sizeof(RankId)),
                         .peers = memset(resize(NULL, size, sizeof(Peer)), 0, size * sizeof(Peer))};
    return meeting;
}

bool meeting_is_open(const Meeting *meeting)
{
    return meeting && meeting->is_open;
}

void meeting_free(Meeting *meeting)
{
    if (!meeting)
        return;
    queue_clear(&meeting->parcels);
    free(meeting->received);
    free(meeting->encoded);
    free(meeting->ranks);
    free(meeting->peers);
    free(meeting);
}

static Message message_of(const Meeting *meeting, MessageKind kind, uint64_t count)
{
    Message message = message_about(meeting->tasks->reduction, kind);
    message.ticket = meeting->number;
    message.count = count;
    return message;
}

static void end(Meeting *meeting)
{
    meeting->is_open = false;
    queue_clear(&meeting->parcels);
    for (RankId rank = 0; rank < meeting->tasks->mailbox->world.size; rank++)
        meeting->peers[rank].backlog = meeting->peers[rank].taken = 0;
}

/* Parcels. */

static int rank_of(const Exchange *exchange, Member member)
{
    assert(member < exchange->count);
    return ((const Meeting *)exchange)->ranks[member];
}

static void send(Exchange *exchange, Member to, const void *bytes, size_t length)
{
    Meeting *meeting = (Meeting *)exchange;
    RankId rank = rank_of(exchange, to);
    meeting->peers[rank].backlog += length;
    Message message = message_of(meeting, MESSAGE_PARCEL, exchange->self);
    mailbox_send(meeting->tasks->mailbox, rank, packet_new(message, bytes, length));
}

static bool is_congested(const Exchange *exchange, Member to)
{
    return ((const Meeting *)exchange)->peers[rank_of(exchange, to)].backlog > BACKLOG_MOST;
}

static void check_open(const Meeting *meeting)
{
    tasks_check_fault(meeting->tasks->reduction);
    if (!meeting->is_open)
        fault_raise(FAULT_ENOUGH);
}

static bool receive(Exchange *exchange, Parcel *parcel)
{
    Meeting *meeting = (Meeting *)exchange;
    Tasks *tasks = meeting->tasks;
    if (!meeting->parcels.first)
        mailbox_poll(tasks->mailbox);
    tasks_work_off(tasks);
    check_open(meeting);
    free(meeting->received);
    const Packet *packet = meeting->received = queue_pop(&meeting->parcels);
    if (!packet)
        return false;

    Peer *peer = &meeting->peers[packet->message.from];
    peer->taken += packet->length;
    if (peer->taken >= TAKEN_WORTH_TELLING) {
        mailbox_send_message(tasks->mailbox, packet->message.from, message_of(meeting, MESSAGE_TAKEN, peer->taken));
        peer->taken = 0;
    }
    *parcel = (Parcel){(Member)packet->message.count, packet->words, packet->length};
    return true;
}

static void await_news(Exchange *exchange)
{
    Meeting *meeting = (Meeting *)exchange;
    check_open(meeting);
    check_limits(0);
    if (!meeting->parcels.first)
        tasks_pass_time(meeting->tasks);
}

static Parcel encode(Exchange *exchange, Term term)
{
    Meeting *meeting = (Meeting *)exchange;
    Packet *packet = wire_encode((Message){0}, term);
    free(meeting->encoded);
    meeting->encoded = packet;
    return (Parcel){exchange->self, packet->words, packet->length};
}

static Term decode(Exchange *exchange, const void *bytes, size_t length)
{
    Heap *heap = &machine_store(((Meeting *)exchange)->tasks->reduction->machine)->heap;
    Term term = wire_decode_words(heap, bytes, length / sizeof(uint64_t));
    assert(term);
    return term;
}

static void count_task(Exchange *exchange, double start, uint64_t rewrites)
{
    Meeting *meeting = (Meeting *)exchange;
    statistics_add_task(meeting->tasks->mailbox->statistics, start, meeting->ranks[MEMBER_LEADER], rewrites);
}

/* The leader. */

Exchange *meeting_open(void *context, DriverKind kind)
{
    Tasks *tasks = context;
    SharedReduction *reduction = tasks->reduction;
    /* A volunteer may be waiting for a task that is under way here, and so never come. */
    if (!reduction || reduction->running != &tasks->whole || reduction->under_way)
        return NULL;
    Meeting *meeting = meeting_of(tasks);
    if (meeting->is_open)
        return NULL;
    meeting->is_open = true;
    meeting->number++;
    meeting->driver = kind;
    meeting->ranks[MEMBER_LEADER] = reduction->leader;
    meeting->exchange.count = 1;
    tasks_invite(tasks);
    return &meeting->exchange;
}

static void set_volunteers(Meeting *meeting, RankId rank, bool volunteers)
{
    meeting->volunteers -= meeting->peers[rank].volunteers;
    meeting->volunteers += volunteers;
    meeting->peers[rank].volunteers = volunteers;
}

bool meeting_survives(Meeting *meeting, const View *view)
{
    if (!meeting)
        return true;
    for (RankId rank = 0; rank < view->size; rank++)
        if (view_loses(view, rank))
            set_volunteers(meeting, rank, false);
    for (Member member = 0; member < meeting->exchange.count; member++)
        if (view_loses(view, meeting->ranks[member]))
            return false;
    return true;
}

static Muster muster(Exchange *exchange)
{
    Meeting *meeting = (Meeting *)exchange;
    Mailbox *mailbox = meeting->tasks->mailbox;
    mailbox_poll(mailbox);
    check_open(meeting);
    const View *view = transport_view(mailbox->transport);
    return (Muster){meeting->volunteers, (unsigned)view_count(view) - exchange->count - meeting->volunteers};
}

static void admit(Exchange *exchange, double seconds)
{
    Meeting *meeting = (Meeting *)exchange;
    Mailbox *mailbox = meeting->tasks->mailbox;
    double deadline = clock_seconds() + seconds;
    while (muster(exchange).others && clock_seconds() < deadline) {
        check_limits(0);
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
    if (!meeting->volunteers)
        return;

    for (RankId rank = 0; rank < mailbox->world.size; rank++) {
        if (meeting->peers[rank].volunteers)
            meeting->ranks[exchange->count++] = rank;
        set_volunteers(meeting, rank, false);
    }
    Message roster = message_of(meeting, MESSAGE_ROSTER, meeting->driver);
    for (Member member = MEMBER_LEADER + 1; member < exchange->count; member++)
        mailbox_send(mailbox, meeting->ranks[member],
                     packet_new(roster, meeting->ranks, exchange->count * sizeof(RankId)));
}

static void adjourn(Exchange *exchange)
{
    Meeting *meeting = (Meeting *)exchange;
    Tasks *tasks = meeting->tasks;
    end(meeting);
    meeting->unanswered = exchange->count - 1;
    for (Member member = MEMBER_LEADER + 1; member < exchange->count; member++)
        mailbox_send_message(tasks->mailbox, meeting->ranks[member], message_of(meeting, MESSAGE_ADJOURN, 0));
    while (meeting->unanswered) {
        tasks_check_fault(tasks->reduction);
        mailbox_wait(tasks->mailbox, STATE_WAITING);
    }
    exchange->count = 0;
}

static const ExchangeCalls calls = {muster,  admit,      adjourn, rank_of, send,      is_congested,
                                    receive, await_news, encode,  decode,  count_task};

/* The other members. */

void meeting_volunteer(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    mailbox_send_message(tasks->mailbox, reduction->leader, message_about(reduction, MESSAGE_VOLUNTEER));
}

static void take_roster(Meeting *meeting, const Packet *roster)
{
    Exchange *exchange = &meeting->exchange;
    memcpy(meeting->ranks, roster->words, roster->length);
    exchange->count = (Member)(roster->length / sizeof(RankId));
    if (meeting->is_open)
        return;
    meeting->is_open = meeting->is_due = true;
    meeting->number = roster->message.ticket;
    meeting->driver = (DriverKind)roster->message.count;
    meeting->task = (Task){.tasks = meeting->tasks};
    for (exchange->self = 0; meeting->ranks[exchange->self] != meeting->tasks->mailbox->world.rank;)
        exchange->self++;
}

static void run_driver(void *argument)
{
    Meeting *meeting = argument;
    check_open(meeting);
    machine_take_part(meeting->tasks->reduction->machine, meeting->driver, &meeting->exchange);
    for (Parcel unwanted;;)
        if (!receive(&meeting->exchange, &unwanted))
            await_news(&meeting->exchange);
}

bool meeting_attend(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    Meeting *meeting = reduction->meeting;
    if (!meeting || !meeting->is_due || reduction->paused)
        return false;
    meeting->is_due = false;
    Heap *heap = &machine_store(reduction->machine)->heap;
    Term *top = heap->top;
    double start = clock_seconds();
    tasks_become_busy(tasks);
    tasks_switch_to(reduction, &meeting->task);
    uint64_t counted = tasks->mailbox->statistics->tasks;
    Fault fault = fault_catch(run_driver, meeting);
    if (fault != FAULT_ENOUGH)
        fault_raise(fault);
    heap->top = top;
    tasks_switch_to(reduction, NULL);
    if (tasks->mailbox->statistics->tasks == counted)
        statistics_add_task(tasks->mailbox->statistics, start, reduction->leader, meeting->task.rewrites);
    meeting_volunteer(tasks);
    return true;
}

/* It answers at once, since the driver may be in a step that never ends. */
static void answer_adjournment(Meeting *meeting)
{
    SharedReduction *reduction = meeting->tasks->reduction;
    tasks_switch_to(reduction, reduction->running);
    end(meeting);
    mailbox_send_message(meeting->tasks->mailbox, reduction->leader,
                         message_of(meeting, MESSAGE_ADJOURNED, meeting->task.rewrites));
}

/* Messages. */

bool meeting_receive(Tasks *tasks, Packet *packet)
{
    Message message = packet->message;
    if (!message_is_for_exchange(message.kind))
        return false;
    Meeting *meeting = meeting_of(tasks);
    bool is_current = meeting->is_open && message.ticket == meeting->number;
    if (message.kind == MESSAGE_PARCEL && (is_current || message.ticket > meeting->number)) {
        queue_push(&meeting->parcels, packet);
        return true;
    }
    switch (message.kind) {
    case MESSAGE_VOLUNTEER: set_volunteers(meeting, message.from, true); break;
    case MESSAGE_ROSTER: take_roster(meeting, packet); break;
    case MESSAGE_TAKEN: meeting->peers[message.from].backlog -= is_current ? message.count : 0; break;
    case MESSAGE_ADJOURN: answer_adjournment(meeting); break;
    case MESSAGE_ADJOURNED:
        tasks->whole.rewrites += message.count;
        meeting->unanswered--;
        break;
    default: break;
    }
    free(packet);
    return true;
}
