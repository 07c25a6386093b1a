/* Usage: mpirun -n 3 group_check [COUNT]
 *
 * Ranks 1 and 2 send each other empty packets: over MPI's plain carrier, over a pool's guarded one, and as a group of
 * that pool. Every packet must arrive, in order. The best time of several rounds is shown for each, and is not judged.
 */
#undef NDEBUG
#include "tram/support/clock.h"
#include "worker/pool/membership.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST = 1, SECOND = 2, ROUNDS = 15, BURST = 100 };

typedef struct {
    double round_trip, in_burst; /* seconds for a packet */
} Times;

static void send_number(Transport *transport, RankId to, uint64_t number)
{
    transport_send(transport, to, packet_new((Message){.kind = MESSAGE_REPLY, .count = number}, NULL, 0));
}

static void expect_number(Transport *transport, RankId from, uint64_t number)
{
    Packet *packet = transport_wait(transport);
    assert(packet->message.kind == MESSAGE_REPLY && packet->message.from == from && packet->message.count == number);
    free(packet);
}

/* The first rank sends bursts of that length, and the second answers each. */
static double time_bursts(Transport *transport, RankId first, uint64_t count, uint64_t burst)
{
    bool sends = transport_world(transport).rank == first;
    double start = clock_seconds();
    for (uint64_t number = 1; number <= count; number++) {
        (sends ? send_number : expect_number)(transport, sends ? SECOND : first, number);
        if (number % burst == 0)
            (sends ? expect_number : send_number)(transport, sends ? SECOND : first, number);
    }
    return (clock_seconds() - start) / (double)count;
}

static void measure(Transport *transport, RankId first, uint64_t count, Times *best)
{
    best->round_trip = fmin(best->round_trip, time_bursts(transport, first, count, 1));
    best->in_burst = fmin(best->in_burst, time_bursts(transport, first, count * 10, BURST));
}

static void show(const char *name, Times times)
{
    printf("%-6s %6.3f us one way, %6.2f million packets a second\n", name, times.round_trip / 2 * 1e6,
           1e-6 / times.in_burst);
}

static void coordinate(Transport *pool)
{
    Group group = {.number = 1, .front = FIRST, .view = view_new(3, 1)};
    view_next(group.view);
    view_change(group.view, SECOND, STANDING_MEMBER);
    transport_broadcast(pool, join_packet(&group, "", 1));
    free(group.view);
}

int main(int argument_count, char **arguments)
{
    uint64_t count = argument_count > 1 ? strtoul(arguments[1], NULL, 10) : 10;
    Times plain = {INFINITY, INFINITY}, heavy = plain, light = plain;
    Transport *transport = transport_open();
    RankId rank = transport_world(transport).rank;
    assert(transport_world(transport).size == 3);
    for (int round = 0; rank != RANK_FRONT && round < ROUNDS; round++)
        measure(transport, FIRST, count, &plain);
    transport_agree(transport, true);

    transport = transport_guard(transport, 60);
    for (int round = 0; rank != RANK_FRONT && round < ROUNDS; round++)
        measure(transport, FIRST, count, &heavy);
    transport_agree(transport, true);

    if (rank == RANK_FRONT) {
        coordinate(transport);
    } else {
        Membership membership = {.pool = transport};
        free(membership_join(&membership));
        for (int round = 0; round < ROUNDS; round++)
            measure(membership.transport, RANK_FRONT, count, &light);
        membership_leave(&membership, NULL, 0);
    }
    if (rank == FIRST) {
        show("plain", plain);
        show("pool", heavy);
        show("group", light);
    }
    transport_drain(transport);
    transport_close(transport);
    return EXIT_SUCCESS;
}
