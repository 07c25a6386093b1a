#include "cli/pool/pool.h"

#include "cli/memory.h"
#include "cli/usage.h"
#include "tram/support/clock.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GREETING_TICKS = 100 };

static void tell(Connection *connection, FrameKind kind, uint32_t number, const char *sentence)
{
    if (!connection->answered)
        frames_add(&connection->output, kind, number, sentence, sentence ? strlen(sentence) + 1 : 0);
}

static void send_message(const Pool *pool, RankId rank, Message message)
{
    transport_send(pool->transport, rank, packet_new(message, NULL, 0));
}

Connection *pool_connection_of(const Pool *pool, const Group *group)
{
    Connection *connection = pool->connections;
    while (connection->group != group)
        connection = connection->next;
    return connection;
}

/* The table's orders. */

static void send_job(const Pool *pool, Connection *connection, RankId rank)
{
    const Group *group = connection->group;
    if (rank == group->front) {
        connection->uncredited = 0;
        tell(connection, FRAME_BEGIN, (uint32_t)pool->groups->size, NULL);
    }
    Packet *join = join_packet(group, connection->request, connection->request_length);
    join->message.position = position_of(connection->start);
    transport_send(pool->transport, rank, join);
}

static void announce_restart(Connection *connection, RankId rank)
{
    char *warning =
        formatted("rank %d, the first of this job, was lost; it goes on from the first unfinished command", rank);
    tell(connection, FRAME_WARNING, 0, warning);
    free(warning);
    connection->start = connection->reached;
}

static void obey(void *context, OrderKind kind, const Group *group, RankId rank)
{
    Pool *pool = context;
    Connection *connection = pool_connection_of(pool, group);
    switch (kind) {
    case ORDER_JOIN: send_job(pool, connection, rank); break;
    case ORDER_VIEW:
        transport_send(pool->transport, rank, envelope_seal(view_packet(group->view), group->number));
        break;
    case ORDER_CANCEL: send_message(pool, rank, (Message){.kind = MESSAGE_CANCEL}); break;
    case ORDER_RESTART: announce_restart(connection, rank); break;
    case ORDER_FAIL:
        tell(connection, FRAME_REFUSAL, EXIT_FAILURE,
             "the job lost rank after rank at the same command, which may be what kills them");
        connection->answered = true;
        break;
    case ORDER_FORGET:
        connection->group = NULL;
        connection->answered = true;
        break;
    }
}

void pool_open(Pool *pool, Transport *transport)
{
    RankId size = transport_world(transport).size;
    *pool = (Pool){transport, need(groups_new(size, (Orders){pool, obey})),
                   .whereabouts = need(calloc((size_t)size, sizeof(Whereabouts)))};
}

static void remove_at(Pool *pool, Connection **place)
{
    Connection *connection = *place;
    *place = connection->next;
    pool->connection_count--;
    if (connection->socket >= 0)
        close(connection->socket);
    frames_clear(&connection->input);
    frames_clear(&connection->output);
    free(connection->request);
    free(connection);
}

void pool_close(Pool *pool)
{
    while (pool->connections)
        remove_at(pool, &pool->connections);
    groups_free(pool->groups);
    free(pool->whereabouts);
}

/* Clients. */

Connection *pool_admit(Pool *pool, int socket)
{
    Connection *connection = need(malloc(sizeof *connection));
    *connection = (Connection){pool->connections, .socket = socket};
    pool->connection_count++;
    return pool->connections = connection;
}

static void finish(Pool *pool, Connection *connection)
{
    connection->answered = true;
    if (connection->group)
        groups_cancel(pool->groups, connection->group);
}

void pool_refuse(Pool *pool, Connection *connection, const char *reason)
{
    tell(connection, FRAME_REFUSAL, EXIT_USAGE, reason);
    finish(pool, connection);
}

void pool_hang_up(Pool *pool, Connection *connection)
{
    finish(pool, connection);
    frames_clear(&connection->output);
    close(connection->socket);
    connection->socket = -1;
}

/* A frame is judged by its head, before any more of it is kept. Returns NULL, or what is wrong with it. */
static const char *judge(const Connection *connection, FrameHead head)
{
    bool has_job = connection->group;
    if (head.kind == FRAME_JOB && !has_job)
        return head.length <= JOB_FRAME_MOST ? NULL : "the command line is too long for a pool";
    if (head.kind == FRAME_FILE && has_job && connection->files_owed)
        return head.length <= FILE_FRAME_MOST ? NULL : "the file is too large for a pool";
    bool is_in_turn = has_job ? head.kind == FRAME_CANCEL : head.kind == FRAME_STATUS || head.kind == FRAME_STOP;
    return is_in_turn && !head.length ? NULL : "the pool was sent something that is no request of tram " TRAM_VERSION;
}

static void take_job(Pool *pool, Connection *connection, Frame frame)
{
    if (pool->stopping) {
        pool_refuse(pool, connection, "the pool is stopping, and takes no more jobs");
    } else if (!frame.head.length || frame.bytes[frame.head.length - 1]) {
        pool_refuse(pool, connection, "the request is incomplete");
    } else {
        connection->request = memcpy(need(malloc(frame.head.length)), frame.bytes, frame.head.length);
        connection->request_length = frame.head.length;
        connection->since = clock_seconds();
        connection->group = need(groups_submit(pool->groups, ++pool->jobs_taken));
    }
}

/* If the front that asked has been lost, the next will ask again. */
static void pass_on_file(Pool *pool, Connection *connection, Frame frame)
{
    connection->files_owed--;
    if (connection->group->view)
        transport_send(pool->transport, connection->group->front,
                       packet_new((Message){.kind = MESSAGE_INPUT}, frame.bytes - sizeof frame.head,
                                  sizeof frame.head + frame.head.length));
}

static void report(const Pool *pool, Connection *connection)
{
    json_t *description = pool_describe(pool);
    char *text = need(json_dumps(description, JSON_COMPACT | JSON_REAL_PRECISION(6)));
    tell(connection, FRAME_REPORT, 0, text);
    connection->answered = true;
    free(text);
    json_decref(description);
}

static void take_frame(Pool *pool, Connection *connection, Frame frame)
{
    switch (frame.head.kind) {
    case FRAME_JOB: take_job(pool, connection, frame); break;
    case FRAME_FILE: pass_on_file(pool, connection, frame); break;
    case FRAME_CANCEL: groups_cancel(pool->groups, connection->group); break;
    default:
        pool->stopping |= frame.head.kind == FRAME_STOP;
        report(pool, connection);
        break;
    }
}

void pool_hear(Pool *pool, Connection *connection)
{
    Frame frame;
    while (!connection->answered && frames_peek(&connection->input, &frame.head)) {
        const char *fault = judge(connection, frame.head);
        if (fault)
            pool_refuse(pool, connection, fault);
        else if (frames_take(&connection->input, &frame))
            take_frame(pool, connection, frame);
        else
            return;
    }
    if (connection->answered || !frames_size(&connection->input))
        frames_clear(&connection->input);
}

/* Ranks. */

static void pass_on_output(Pool *pool, Packet *packet)
{
    Group *group = pool->groups->posts[packet->message.from].group;
    Connection *connection = pool_connection_of(pool, group);
    if (!connection->answered)
        frames_append(&connection->output, packet_bytes(packet), packet->length);
    if (packet->message.kind != MESSAGE_OUTPUT)
        return;
    connection->uncredited += packet->length;
    connection->files_owed += packet->message.count > 0;
    if (packet->message.position.section > connection->reached.section) {
        connection->reached = milestone_at(packet->message.position);
        group->losses = 0;
    }
}

void pool_notice_losses(Pool *pool)
{
    const View *view = transport_view(pool->transport);
    for (RankId rank = RANK_FRONT + 1; rank < view->size; rank++) {
        if (!view_has(view, rank) && pool->groups->posts[rank].duty != DUTY_DEAD) {
            warnx("warning: rank %d of the pool has died or stopped", rank);
            groups_lose(pool->groups, rank);
        }
    }
}

void pool_receive(Pool *pool, Packet *packet)
{
    switch (packet->message.kind) {
    case MESSAGE_VIEW: pool_notice_losses(pool); break;
    case MESSAGE_LOAD: groups_report(pool->groups, packet->message.from, (Load)packet->message.count); break;
    case MESSAGE_OUTPUT: pass_on_output(pool, packet); break;
    case MESSAGE_FREE:
        pass_on_output(pool, packet);
        groups_release(pool->groups, packet->message.from);
        break;
    default: break;
    }
    free(packet);
}

void pool_tick(Pool *pool)
{
    groups_tick(pool->groups);
    for (Connection *connection = pool->connections; connection; connection = connection->next)
        if (!connection->group && !connection->answered && ++connection->idle_ticks > GREETING_TICKS)
            pool_refuse(pool, connection, "the pool waited in vain for a request");
}

static void give_credit(const Pool *pool, Connection *connection)
{
    if (connection->uncredited < CREDIT_LEAST || frames_size(&connection->output) > CREDIT_LEAST)
        return;
    if (connection->group->view)
        send_message(pool, connection->group->front,
                     (Message){.kind = MESSAGE_CREDIT, .count = connection->uncredited});
    connection->uncredited = 0;
}

void pool_settle(Pool *pool)
{
    groups_settle(pool->groups);
    for (Connection **place = &pool->connections, *connection; (connection = *place);) {
        if (connection->group)
            give_credit(pool, connection);
        if (!connection->group && connection->answered && !frames_size(&connection->output))
            remove_at(pool, place);
        else
            place = &connection->next;
    }
}
