#include "worker/transport.h"

#include "tram/support/clock.h"
#include "worker/launcher.h"

#include <assert.h>
#include <err.h>
#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TAG, TAG_GATHER };

/* A packet that MPI may still be reading. */
typedef struct Sending {
    struct Sending *next;
    Packet *packet;
    int count;
    MPI_Request requests[];
} Sending;

struct Transport {
    World world;
    bool started;
    Sending *oldest, *newest;
    int64_t balance; /* packets sent less packets received */
};

/* mpirun's own count is used if there is one: the collective call spins, which is slow with more ranks than cores. */
static unsigned count_neighbours(void)
{
    const char *told = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    int count = told ? (int)strtol(told, NULL, 10) : 0;
    if (count > 0)
        return (unsigned)count;
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &count);
    MPI_Comm_free(&host);
    return (unsigned)count;
}

Transport *transport_open(void)
{
    Transport *transport = resize(NULL, 1, sizeof *transport);
    *transport = (Transport){.world = {.size = 1, .neighbours = 1}, .started = launcher_read().size != 1};
    if (!transport->started)
        return transport;

    /* With more ranks than cores Open MPI gives up the processor at every probe, and so at every heartbeat,
     * which on a busy machine leaves a rank almost no time. A rank with nothing to do sleeps anyway. */
    setenv("OMPI_MCA_mpi_yield_when_idle", "0", false);

    /* There may be other threads, but only this one calls MPI. */
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport->world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport->world.size);
    transport->world.neighbours = count_neighbours();
    return transport;
}

void transport_close(Transport *transport)
{
    if (transport->started)
        MPI_Finalize();
    free(transport);
}

World transport_world(const Transport *transport)
{
    return transport->world;
}

/* Frees the packets that have left, oldest first, so that a call costs little however many are on their way. */
static void reap(Transport *transport)
{
    while (transport->oldest) {
        Sending *sending = transport->oldest;
        int finished;
        MPI_Testall(sending->count, sending->requests, &finished, MPI_STATUSES_IGNORE);
        if (!finished)
            return;
        transport->oldest = sending->next;
        free(sending->packet);
        free(sending);
    }
}

static int count_of(const Packet *packet)
{
    if (packet_words(packet) > INT_MAX)
        errx(EXIT_FAILURE, "error: a message between ranks is larger than 16 GiB");
    return (int)packet_words(packet);
}

static Packet *receive(MPI_Status *probed)
{
    int words;
    MPI_Get_count(probed, MPI_UINT64_T, &words);
    Packet *packet = packet_blank((size_t)words);
    MPI_Recv(&packet->message, words, MPI_UINT64_T, probed->MPI_SOURCE, probed->MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return packet;
}

/* To every other rank from `first` up to but not including `end`. */
static void send_to_range(Transport *transport, RankId first, RankId end, Packet *packet)
{
    int words = count_of(packet);
    Sending *sending = resize(NULL, 1, sizeof *sending + (size_t)(end - first) * sizeof(MPI_Request));
    *sending = (Sending){.packet = packet};
    for (RankId to = first; to < end; to++)
        if (to != transport->world.rank)
            MPI_Isend(&packet->message, words, MPI_UINT64_T, to, TAG, MPI_COMM_WORLD,
                      &sending->requests[sending->count++]);
    transport->balance += sending->count;
    if (transport->oldest)
        transport->newest->next = sending;
    else
        transport->oldest = sending;
    transport->newest = sending;
}

void transport_send(Transport *transport, RankId to, Packet *packet)
{
    assert(transport->started && to != transport->world.rank);
    send_to_range(transport, to, to + 1, packet);
}

void transport_broadcast(Transport *transport, Packet *packet)
{
    send_to_range(transport, 0, transport->world.size, packet);
}

Packet *transport_poll(Transport *transport)
{
    reap(transport);

    /* Open MPI looks for a match before it makes progress, so a new message shows only on a second probe. */
    int arrived = 0;
    MPI_Status status;
    for (int probe = 0; probe < 2 && !arrived; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &arrived, &status);
    transport->balance -= arrived;
    return arrived ? receive(&status) : NULL;
}

double transport_pause(double waited)
{
    /* A wait spins at first, since even a short sleep costs some 60 microseconds.
     * After that it sleeps for a share of the time it has waited, which bounds the delay that sleeping adds. */
    const double spin = 300e-6, share = 0.05, longest = 2e-3;
    return waited < spin ? 0 : fmin(waited * share, longest);
}

static void back_off(double since)
{
    double pause = transport_pause(clock_seconds() - since);
    if (pause > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
}

Packet *transport_wait(Transport *transport)
{
    Packet *packet;
    for (double since = clock_seconds(); !(packet = transport_poll(transport));)
        back_off(since);
    return packet;
}

static void discard_one(Transport *transport, double since)
{
    Packet *packet = transport_poll(transport);
    if (!packet)
        back_off(since);
    free(packet);
}

void transport_drain(Transport *transport)
{
    if (!transport->started)
        return;

    /* MPI_Finalize needs every message received. Nothing more is sent, so that holds once the balances sum to 0. */
    double since = clock_seconds();
    for (int64_t travelling = 1; travelling;) {
        int64_t balance = transport->balance;
        MPI_Request sum;
        MPI_Iallreduce(&balance, &travelling, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &sum);
        for (int finished = 0; !finished; MPI_Test(&sum, &finished, MPI_STATUS_IGNORE))
            discard_one(transport, since);
    }
    while (transport->oldest)
        reap(transport);
}

PacketQueue transport_gather(Transport *transport, Packet *own)
{
    PacketQueue all = {0};
    if (transport->world.rank != RANK_FRONT) {
        MPI_Send(&own->message, count_of(own), MPI_UINT64_T, RANK_FRONT, TAG_GATHER, MPI_COMM_WORLD);
        free(own);
        return all;
    }
    queue_push(&all, own);
    for (RankId from = RANK_FRONT + 1; from < transport->world.size; from++) {
        MPI_Status status;
        MPI_Probe(from, TAG_GATHER, MPI_COMM_WORLD, &status);
        queue_push(&all, receive(&status));
    }
    return all;
}

bool transport_agree(Transport *transport, bool yes)
{
    int all = yes;
    if (transport->started)
        MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return all;
}

bool transport_all_same(Transport *transport, uint64_t value)
{
    if (!transport->started)
        return true;
    /* The greatest complement is that of the least value, so one reduction finds both ends. */
    uint64_t own[] = {value, ~value}, greatest[2];
    MPI_Request request;
    MPI_Iallreduce(own, greatest, 2, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
    double since = clock_seconds();
    for (int finished = 0; !finished; MPI_Test(&request, &finished, MPI_STATUS_IGNORE))
        back_off(since);
    return greatest[0] == ~greatest[1];
}
