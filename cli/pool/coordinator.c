/* The coordinator's loop. MPI has no descriptor to wait on, so it waits on the sockets, for as long as a rank that
 * waited for a packet would sleep. */
#include "cli/pool/address.h"
#include "cli/pool/pool.h"
#include "cli/pool/ranks.h"
#include "tram/support/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define TICK_SECONDS 0.1
/* With no job, only a lost rank could be news from MPI, and that can wait. */
#define IDLE_SECONDS 0.02
/* The ranks may need every core, so the coordinator never spins. */
#define PAUSE_LEAST_SECONDS 20e-6

/* Clients beyond so many wait in the socket's backlog. */
enum { CONNECTIONS_MOST = 512, PACKETS_A_TURN = 64 };

typedef struct {
    Pool pool;
    int line, listener;
    double last_news, last_tick;
} Coordinator;

/* Without `tram pool`, there is nobody to remove the socket or end the ranks. */
static void tell_supervisor(const Coordinator *coordinator, FrameKind kind)
{
    if (send(coordinator->line, &(FrameHead){.kind = kind}, sizeof(FrameHead), MSG_NOSIGNAL) < 0)
        _exit(EXIT_FAILURE);
}

static void accept_clients(Coordinator *coordinator)
{
    Pool *pool = &coordinator->pool;
    for (int socket; pool->connection_count < CONNECTIONS_MOST &&
                     (socket = accept4(coordinator->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
        Connection *connection = pool_admit(pool, socket);
        if (!socket_is_owners(socket))
            pool_refuse(pool, connection, "the pool belongs to another user");
    }
}

/* Returns whether any was ready. */
static bool attend_sockets(Coordinator *coordinator, double seconds)
{
    Pool *pool = &coordinator->pool;
    struct pollfd sockets[CONNECTIONS_MOST + 1], *next = sockets;
    for (const Connection *connection = pool->connections; connection; connection = connection->next)
        *next++ = (struct pollfd){connection->socket, .events = (connection->answered ? 0 : POLLIN) |
                                                                (frames_size(&connection->output) ? POLLOUT : 0)};
    *next = (struct pollfd){pool->connection_count < CONNECTIONS_MOST ? coordinator->listener : -1, .events = POLLIN};
    if (ppoll(sockets, pool->connection_count + 1, &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL) <= 0)
        return false;

    next = sockets;
    for (Connection *connection = pool->connections; connection; connection = connection->next, next++) {
        bool is_there = !(next->revents & ~POLLOUT) || frames_receive(&connection->input, connection->socket);
        if (next->revents & POLLIN)
            pool_hear(pool, connection);
        if (!is_there || (next->revents & POLLOUT && !frames_send(&connection->output, connection->socket)))
            pool_hang_up(pool, connection);
    }
    if (next->revents)
        accept_clients(coordinator);
    return true;
}

static bool attend_ranks(Pool *pool)
{
    int count = 0;
    for (Packet *packet; count < PACKETS_A_TURN && (packet = transport_poll(pool->transport)); count++)
        pool_receive(pool, packet);
    return count;
}

static void take_turn(Coordinator *coordinator)
{
    Pool *pool = &coordinator->pool;
    double now = clock_seconds(), pause = transport_pause(now - coordinator->last_news);
    if (now > coordinator->last_tick + TICK_SECONDS) {
        coordinator->last_tick = now;
        pool_tick(pool);
        tell_supervisor(coordinator, pool->stopping ? FRAME_STOP : FRAME_BEAT);
    }
    bool news = attend_ranks(pool);
    pool_settle(pool);
    pause = pause > PAUSE_LEAST_SECONDS ? pause : PAUSE_LEAST_SECONDS;
    news |= attend_sockets(coordinator, news ? 0 : pool->groups->first ? pause : IDLE_SECONDS);
    pool_settle(pool);
    if (news)
        coordinator->last_news = clock_seconds();
}

/* A client that has asked for nothing yet does not keep a pool that is stopping. */
static bool has_stopped(const Pool *pool)
{
    for (const Connection *connection = pool->connections; connection; connection = connection->next)
        if (connection->group || frames_size(&connection->output))
            return false;
    return pool->stopping;
}

void coordinator_run(Transport *transport, int line, PacketQueue whereabouts)
{
    Coordinator coordinator = {.line = line, .listener = descriptor_receive(line)};
    Pool *pool = &coordinator.pool;
    pool_open(pool, transport);
    for (Packet *packet; (packet = queue_pop(&whereabouts)); free(packet))
        memcpy(&pool->whereabouts[packet->message.from], packet_bytes(packet), sizeof(Whereabouts));
    pool_notice_losses(pool);

    /* With no other rank left, the pool is lost like one without a coordinator. */
    while (!has_stopped(pool) && view_count(transport_view(transport)) > 1)
        take_turn(&coordinator);
    if (!has_stopped(pool))
        _exit(EXIT_FAILURE);
    transport_broadcast(transport, packet_new((Message){.kind = MESSAGE_STOP}, NULL, 0));
    tell_supervisor(&coordinator, FRAME_END);
    pool_close(pool);
    close(coordinator.listener);
}
