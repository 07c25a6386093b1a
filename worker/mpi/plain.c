/* The plain carrier: a packet is one MPI message, and a rank that dies ends the job. */
#include "tram/support/clock.h"
#include "worker/launcher.h"
#include "worker/transport.h"

#include <err.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum { TAG };

/* A packet that MPI may still be reading. */
typedef struct Sending {
    struct Sending *next;
    Packet *packet;
    int count;
    MPI_Request requests[];
} Sending;

typedef struct {
    World world;
    Sending *oldest, *newest;
} Plain;

/* Frees the packets that have left, oldest first, so that a call costs little however many are on their way. */
static void reap(Plain *plain)
{
    while (plain->oldest) {
        Sending *sending = plain->oldest;
        int finished;
        MPI_Testall(sending->count, sending->requests, &finished, MPI_STATUSES_IGNORE);
        if (!finished)
            return;
        plain->oldest = sending->next;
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

/* To every other rank from `first` up to but not including `end`. */
static void send_to_range(Plain *plain, RankId first, RankId end, Packet *packet)
{
    int words = count_of(packet);
    Sending *sending = resize(NULL, 1, sizeof *sending + (size_t)(end - first) * sizeof(MPI_Request));
    *sending = (Sending){.packet = packet};
    for (RankId to = first; to < end; to++)
        if (to != plain->world.rank)
            MPI_Isend(&packet->message, words, MPI_UINT64_T, to, TAG, MPI_COMM_WORLD,
                      &sending->requests[sending->count++]);
    if (plain->oldest)
        plain->newest->next = sending;
    else
        plain->oldest = sending;
    plain->newest = sending;
}

static void send(void *plain, RankId to, Packet *packet)
{
    send_to_range(plain, to, to + 1, packet);
}

static void broadcast(void *context, Packet *packet)
{
    Plain *plain = context;
    send_to_range(plain, 0, plain->world.size, packet);
}

static Packet *try_to_receive(Plain *plain)
{
    reap(plain);

    /* Open MPI looks for a match before it makes progress, so a new message shows only on a second probe. */
    int arrived = 0, words;
    MPI_Status status;
    for (int probe = 0; probe < 2 && !arrived; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return NULL;
    MPI_Get_count(&status, MPI_UINT64_T, &words);
    Packet *packet = packet_blank((size_t)words);
    MPI_Recv(&packet->message, words, MPI_UINT64_T, status.MPI_SOURCE, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return packet;
}

static Packet *receive(void *context, bool waits)
{
    Plain *plain = context;
    Packet *packet = try_to_receive(plain);
    if (packet || !waits)
        return packet;
    for (double since = clock_seconds(); !(packet = try_to_receive(plain));)
        transport_back_off(plain->world, since);
    return packet;
}

static void finish(void *context)
{
    Plain *plain = context;
    for (double since = clock_seconds(); reap(plain), plain->oldest;)
        transport_back_off(plain->world, since);
    MPI_Finalize();
    free(plain);
}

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
    World world = {.size = 1, .neighbours = 1};
    if (launcher_read().size == 1)
        return transport_new((Carrier){0}, world, NULL);

    /* With more ranks than cores Open MPI gives up the processor at every probe, and so at every heartbeat,
     * which on a busy machine leaves a rank almost no time. A rank with nothing to do sleeps anyway. */
    setenv("OMPI_MCA_mpi_yield_when_idle", "0", false);

    /* Open MPI 4 reports a dead peer through mpirun, and waits for that to be done. Version 4.1.4 garbles the report,
     * which now and then crashes mpirun, or leaves the living rank waiting for ever. tram has a warning of its own. */
    if (getenv("OMPI_MCA_orte_enable_recovery"))
        setenv("OMPI_MCA_orte_execute_quiet", "1", false);

    /* There may be other threads, but only one calls MPI at a time. */
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    world.neighbours = count_neighbours();
    world.cores = (unsigned)sysconf(_SC_NPROCESSORS_ONLN);

    Plain *plain = resize(NULL, 1, sizeof *plain);
    *plain = (Plain){.world = world};
    return transport_new((Carrier){plain, send, broadcast, receive, finish}, world, NULL);
}
