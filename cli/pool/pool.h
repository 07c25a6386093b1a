/* The pool, as its coordinator keeps it: the clients, their jobs, and the table of groups. It carries bytes between a
 * client and the front of its job, and runs no job itself, so none can crash it. coordinator.c does the waiting.
 *
 * Invariant: no client can make it wait, and it holds a bounded amount for each, besides a file that a job asked for.
 */
#pragma once
#include "cli/remote/frames.h"
#include "worker/pool/membership.h"
#include "worker/transcript.h"

#include <jansson.h>

/* How a milestone travels in a message. */
static inline Position position_of(Milestone milestone)
{
    return (Position){milestone.section, .reduction = milestone.searched};
}

static inline Milestone milestone_at(Position position)
{
    return (Milestone){position.section, position.reduction};
}

typedef struct Connection {
    struct Connection *next;
    int socket; /* -1 once the client has gone */
    Frames input, output;
    bool answered; /* nothing more is read or added, and it is closed when its output has been sent */
    unsigned idle_ticks;

    /* Of its job, until that is forgotten. */
    Group *group;
    char *request; /* its words, each with a zero after it */
    size_t request_length;
    double since;
    Milestone start, reached; /* of its current start, or zero for the request's own; the latest that was passed on */
    unsigned files_owed;
    uint64_t uncredited;
} Connection;

/* Where a rank runs. */
typedef struct {
    int process;
    char host[64];
} Whereabouts;

typedef struct {
    Transport *transport;
    Groups *groups;
    Whereabouts *whereabouts; /* by rank */
    Connection *connections;
    size_t connection_count;
    uint64_t jobs_taken;
    bool stopping;
} Pool;

/* The pool must stay where it is. */
void pool_open(Pool *pool, Transport *transport);
void pool_close(Pool *pool);

Connection *pool_connection_of(const Pool *pool, const Group *group);

/* Takes a socket that does not block. */
Connection *pool_admit(Pool *pool, int socket);
/* Acts on what has been added to the connection's input. */
void pool_hear(Pool *pool, Connection *connection);
/* Ends the connection, and its job if it has one, with this reason. */
void pool_refuse(Pool *pool, Connection *connection, const char *reason);
void pool_hang_up(Pool *pool, Connection *connection);
/* Tells the table of each rank that the view of the pool lacks. */
void pool_notice_losses(Pool *pool);
/* Takes a packet from a rank. */
void pool_receive(Pool *pool, Packet *packet);
/* Ten times a second. */
void pool_tick(Pool *pool);
/* After each batch of the calls above, and after output has been sent. */
void pool_settle(Pool *pool);

/* In status.c. */

json_t *pool_describe(const Pool *pool);
/* Shows such a description as tables, on standard output. */
void pool_show(const json_t *description);
