#include "worker/link.h"

#include "tram/support/clock.h"

#include <err.h>
#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TAG, TAG_GATHER };

/* A parcel that MPI may still be reading. */
typedef struct Sending {
    struct Sending *next;
    Parcel *parcel;
    int count;
    MPI_Request requests[];
} Sending;

struct Link {
    World world;
    bool started;
    Sending *oldest, *newest;
    int64_t balance; /* parcels sent less parcels received */
};

static bool launched_with_others(void)
{
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    return size ? strcmp(size, "1") != 0 : getenv("PMIX_RANK") || getenv("PMI_RANK");
}

/* Asking MPI makes every rank spin until all have had a turn on a core, so mpirun's own count comes first. */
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

Link *link_open(void)
{
    Link *link = resize(NULL, 1, sizeof *link);
    *link = (Link){.world = {.size = 1, .neighbours = 1}, .started = launched_with_others()};
    if (!link->started)
        return link;

    /* With more ranks than cores Open MPI gives up the processor at every probe, and so at every heartbeat,
     * which on a busy machine leaves a rank almost no time. A rank with nothing to do sleeps anyway. */
    setenv("OMPI_MCA_mpi_yield_when_idle", "0", false);

    /* There may be other threads, but only this one calls MPI. */
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &link->world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link->world.size);
    link->world.neighbours = count_neighbours();
    return link;
}

void link_close(Link *link)
{
    if (link->started)
        MPI_Finalize();
    free(link);
}

World link_world(const Link *link)
{
    return link->world;
}

/* Frees the parcels that have left, oldest first, so that a call costs little however many are on their way. */
static void reap(Link *link)
{
    while (link->oldest) {
        Sending *sending = link->oldest;
        int finished;
        MPI_Testall(sending->count, sending->requests, &finished, MPI_STATUSES_IGNORE);
        if (!finished)
            return;
        link->oldest = sending->next;
        free(sending->parcel);
        free(sending);
    }
}

static int count_of(const Parcel *parcel)
{
    if (parcel_words(parcel) > INT_MAX)
        errx(EXIT_FAILURE, "error: a message between ranks is larger than 16 GiB");
    return (int)parcel_words(parcel);
}

static Parcel *receive(MPI_Status *probed)
{
    int words;
    MPI_Get_count(probed, MPI_UINT64_T, &words);
    Parcel *parcel = parcel_blank((size_t)words);
    MPI_Recv(&parcel->message, words, MPI_UINT64_T, probed->MPI_SOURCE, probed->MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return parcel;
}

/* To every other rank from `first` up to but not including `end`. */
static void send_to_range(Link *link, RankId first, RankId end, Parcel *parcel)
{
    int words = count_of(parcel);
    Sending *sending = resize(NULL, 1, sizeof *sending + (size_t)(end - first) * sizeof(MPI_Request));
    *sending = (Sending){.parcel = parcel};
    for (RankId to = first; to < end; to++)
        if (to != link->world.rank)
            MPI_Isend(&parcel->message, words, MPI_UINT64_T, to, TAG, MPI_COMM_WORLD,
                      &sending->requests[sending->count++]);
    link->balance += sending->count;
    *(link->oldest ? &link->newest->next : &link->oldest) = sending;
    link->newest = sending;
}

void link_send(Link *link, RankId to, Parcel *parcel)
{
    send_to_range(link, to, to + 1, parcel);
}

void link_broadcast(Link *link, Parcel *parcel)
{
    send_to_range(link, 0, link->world.size, parcel);
}

Parcel *link_poll(Link *link)
{
    reap(link);

    /* Open MPI looks for a match before it makes progress, so a new message shows only on a second probe. */
    int arrived = 0;
    MPI_Status status;
    for (int probe = 0; probe < 2 && !arrived; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &arrived, &status);
    link->balance -= arrived;
    return arrived ? receive(&status) : NULL;
}

double link_pause(double waited)
{
    /* A wait spins at first, since even a short sleep costs some 60 microseconds.
     * After that it sleeps for a share of the time it has waited, which bounds the delay that sleeping adds. */
    const double spin = 300e-6, share = 0.05, longest = 2e-3;
    return waited < spin ? 0 : fmin(waited * share, longest);
}

static void back_off(double since)
{
    double pause = link_pause(clock_seconds() - since);
    if (pause > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
}

Parcel *link_wait(Link *link)
{
    Parcel *parcel;
    for (double since = clock_seconds(); !(parcel = link_poll(link));)
        back_off(since);
    return parcel;
}

static void discard_one(Link *link, double since)
{
    Parcel *parcel = link_poll(link);
    if (!parcel)
        back_off(since);
    free(parcel);
}

void link_drain(Link *link)
{
    if (!link->started)
        return;

    /* MPI_Finalize needs every message received. Nothing more is sent, so that holds once the balances sum to 0. */
    double since = clock_seconds();
    for (int64_t travelling = 1; travelling;) {
        int64_t balance = link->balance;
        MPI_Request sum;
        MPI_Iallreduce(&balance, &travelling, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &sum);
        for (int finished = 0; !finished; MPI_Test(&sum, &finished, MPI_STATUS_IGNORE))
            discard_one(link, since);
    }
    while (link->oldest)
        reap(link);
}

ParcelQueue link_gather(Link *link, Parcel *own)
{
    ParcelQueue all = {0};
    if (link->world.rank != RANK_FRONT) {
        MPI_Send(&own->message, count_of(own), MPI_UINT64_T, RANK_FRONT, TAG_GATHER, MPI_COMM_WORLD);
        free(own);
        return all;
    }
    queue_push(&all, own);
    for (RankId from = RANK_FRONT + 1; from < link->world.size; from++) {
        MPI_Status status;
        MPI_Probe(from, TAG_GATHER, MPI_COMM_WORLD, &status);
        queue_push(&all, receive(&status));
    }
    return all;
}

bool link_agree(Link *link, bool yes)
{
    int all = yes;
    if (link->started)
        MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return all;
}
