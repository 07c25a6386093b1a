/* The exchange: lets a driver, such as a search or a tuple space, spread over the ranks and send bytes among them.
 *
 * A driver runs inside a reduction, on the rank that leads it. That rank is member 0. Another rank volunteers once it
 * has nothing else to do and has read the text up to the same reduction, so that symbols mean the same to both.
 *
 *     leader                                       every other member
 *     exchange_open(machine, DRIVER_SEARCH)
 *     exchange_admit(exchange, 0.1)                its Driver's take_part is called
 *     exchange_send, exchange_receive, ...         the same
 *     exchange_close(exchange)                     its next exchange_receive or exchange_wait ends take_part
 *
 * A fault on any member is raised on the leader. FAULT_RESTART, as after a failed speculation or a lost rank, begins
 * the whole reduction again, and what the members held is gone.
 *
 * Invariant: parcels from one member to another arrive in order, sending never blocks, and a member keeps its number.
 */
#pragma once
#include "tram/machine/machine.h"

typedef uint32_t Member;

enum { MEMBER_LEADER = 0 };

typedef enum { DRIVER_SEARCH, DRIVER_MODEL_CHECK, DRIVER_LINDA, DRIVER_CHEMICAL, DRIVER_COUNT } DriverKind;

/* Its bytes are aligned as a word is. */
typedef struct {
    Member from;
    const void *bytes;
    size_t length;
} Parcel;

/* The ranks that are not members. */
typedef struct {
    unsigned volunteers, others;
} Muster;

typedef struct Exchange Exchange;

/* Whoever schedules the machine supplies these. Each is described below. */
typedef struct {
    Muster (*muster)(Exchange *exchange);
    void (*admit)(Exchange *exchange, double seconds);
    void (*close)(Exchange *exchange);
    int (*rank)(const Exchange *exchange, Member member);
    void (*send)(Exchange *exchange, Member to, const void *bytes, size_t length);
    bool (*is_congested)(const Exchange *exchange, Member to);
    bool (*receive)(Exchange *exchange, Parcel *parcel);
    void (*wait)(Exchange *exchange);
    Parcel (*encode)(Exchange *exchange, Term term);
    Term (*decode)(Exchange *exchange, const void *bytes, size_t length);
    void (*count_task)(Exchange *exchange, double start, uint64_t rewrites);
} ExchangeCalls;

struct Exchange {
    const ExchangeCalls *calls;
    Member self;
    /* It grows when the leader admits more. A member knows of that before it gets any later parcel from the leader. */
    Member count;
};

/* What a member other than the leader does. Its machine has an optimised plan for the same term as the leader's. */
typedef struct {
    void *context;
    void (*take_part)(void *context, Exchange *exchange);
} Driver;

/* Every rank's machine must be given the same. */
void machine_add_driver(Machine *machine, DriverKind kind, Driver driver);
/* For the scheduler: runs that driver's take_part. */
void machine_take_part(Machine *machine, DriverKind kind, Exchange *exchange);

/* Calls for volunteers, and returns at once with the leader as the only member.
 *
 * NULL if the reduction stays on one rank: there is no other, it is traced or profiled, its module has behavioural
 * axioms, an exchange is open, or this is a fork's work. Under a careful plan it raises FAULT_RESTART, since that plan
 * does not watch the speculations that the other members would make. So call it before any effect that would be seen.
 */
Exchange *exchange_open(Machine *machine, DriverKind kind);

/* These three are the leader's. */

static inline Muster exchange_muster(Exchange *exchange)
{
    return exchange->calls->muster(exchange);
}

/* Waits at most that long for every rank to volunteer, and makes members of those that have. To wait without end could
 * deadlock, since a rank may be leading an exchange of its own. */
static inline void exchange_admit(Exchange *exchange, double seconds)
{
    exchange->calls->admit(exchange, seconds);
}

/* Adds the members' rewrites to the reduction's. Parcels that are on their way are dropped. */
static inline void exchange_close(Exchange *exchange)
{
    exchange->calls->close(exchange);
}

/* The rest is for any member. */

/* Its number in the job, as `--stats` shows it. */
static inline int exchange_rank(const Exchange *exchange, Member member)
{
    return exchange->calls->rank(exchange, member);
}

/* Counts a piece of work that began at `start`, by clock_seconds, as a task in `--stats` and `--timeline`. A member
 * that counts none has all its part counted as one. */
static inline void exchange_count_task(Exchange *exchange, double start, uint64_t rewrites)
{
    exchange->calls->count_task(exchange, start, rewrites);
}

/* Copies the bytes. A member may send to itself. */
static inline void exchange_send(Exchange *exchange, Member to, const void *bytes, size_t length)
{
    exchange->calls->send(exchange, to, bytes, length);
}

/* Whether much that was sent to that member has yet to be received. To keep memory bounded, a sender then receives and
 * waits until it has been. */
static inline bool exchange_is_congested(const Exchange *exchange, Member to)
{
    return exchange->calls->is_congested(exchange, to);
}

/* False if no parcel has come. The bytes last until the next call. It may run other ranks' forks, and so move terms. */
static inline bool exchange_receive(Exchange *exchange, Parcel *parcel)
{
    return exchange->calls->receive(exchange, parcel);
}

/* Sleeps until something has happened, though perhaps nothing for the caller. It may run forks too. Test what you wait
 * for after the last exchange_receive, since that may have ended a congestion. */
static inline void exchange_wait(Exchange *exchange)
{
    exchange->calls->wait(exchange);
}

/* A term as whole words, with its sharing and its suspensions. The bytes last until the next call. */
static inline Parcel exchange_encode(Exchange *exchange, Term term)
{
    return exchange->calls->encode(exchange, term);
}

/* Neither this nor encoding moves a term. */
static inline Term exchange_decode(Exchange *exchange, const void *bytes, size_t length)
{
    return exchange->calls->decode(exchange, bytes, length);
}
