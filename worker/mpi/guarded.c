/* The guarded carrier: goes on when a rank dies or stops, and finds out that it has.
 *
 * Open MPI 4 gives no notice of a death, and no version gives one of a stop. So the front rank trades beats with every
 * other, and reports one that falls SILENT. A thread keeps the time, so a rank that is deep in a collection or a huge
 * multiplication still beats. Anything that arrives counts as a beat; a piece of no words is nothing else.
 *
 * No call here can wait for another rank, and each rule below avoids a way in which Open MPI hangs after a death:
 *
 *     one receive stands for each rank     a half-received message then holds up only its own sender's
 *     pieces have at most 32,000 bytes     over TCP, a larger one that is cut short can crash its receiver
 *     few pieces go unconfirmed            those to a dead rank use up shared memory, and leave the sender mute to all
 *     no MPI_Finalize after a loss         it may wait for the dead */
#include "master/detector.h"
#include "tram/support/clock.h"
#include "worker/mpi/stream.h"
#include "worker/transport.h"

#include <err.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAG = 1, PIECE_WORDS = 4000, UNCONFIRMED_MOST = 16 };

/* In beats. The front rank is given longer, since the whole world ends with it. */
enum { PATIENCE = 20, PATIENCE_WITH_FRONT = 2 * PATIENCE, PATIENCE_WITH_MPI = 5 * PATIENCE };

typedef struct {
    Outflow outflow;
    Inflow inflow;
    uint64_t *outgoing, *incoming; /* a piece each */
    unsigned pieces_sent;
    bool broken; /* MPI has reported an error, as Open MPI 5 does for a dead rank */
    Detector detector;
} Peer;

typedef struct {
    Transport *plain, *transport;
    World world;
    double beat_seconds;
    pthread_t clock;
    atomic_uint beats_due;
    atomic_bool closing;

    pthread_mutex_t lock; /* of MPI, and of all below */
    Peer *peers;
    MPI_Request *receives, *sends; /* by rank, and together one array */
    int *finished;                 /* with `statuses`, room for what MPI_Testsome says of that array */
    MPI_Status *statuses;
    PacketQueue arrived;
} Guard;

/* Pieces. */

static void check(Peer *peer, int outcome, MPI_Request *request)
{
    if (outcome == MPI_SUCCESS)
        return;
    peer->broken = true;
    *request = MPI_REQUEST_NULL;
}

static void expect_piece(Guard *guard, RankId from)
{
    Peer *peer = &guard->peers[from];
    MPI_Request *request = &guard->receives[from];
    check(peer, MPI_Irecv(peer->incoming, PIECE_WORDS, MPI_UINT64_T, from, TAG, MPI_COMM_WORLD, request), request);
}

static void take_piece(Guard *guard, RankId from, const MPI_Status *status)
{
    Peer *peer = &guard->peers[from];
    int words;
    MPI_Get_count(status, MPI_UINT64_T, &words);
    inflow_add(&peer->inflow, peer->incoming, (size_t)words, &guard->arrived);
    detector_hear(&peer->detector);
    expect_piece(guard, from);
}

/* Does nothing while the last piece is on its way. With `beats` it sends a piece even if that is empty. */
static void send_piece(Guard *guard, RankId to, bool beats)
{
    Peer *peer = &guard->peers[to];
    MPI_Request *request = &guard->sends[to];
    if (peer->broken || *request != MPI_REQUEST_NULL || (!beats && !peer->outflow.packets.first))
        return;
    int words = (int)outflow_take(&peer->outflow, peer->outgoing, PIECE_WORDS);
    __typeof__(MPI_Isend) *start = ++peer->pieces_sent % UNCONFIRMED_MOST ? MPI_Isend : MPI_Issend;
    check(peer, start(peer->outgoing, words, MPI_UINT64_T, to, TAG, MPI_COMM_WORLD, request), request);
}

/* Follows up each send and receive that has finished, and returns whether there was one. */
static bool advance(Guard *guard)
{
    RankId size = guard->world.size;
    int count = 0, outcome = MPI_SUCCESS;
    /* Open MPI looks at the requests before it makes progress, so news shows only at a second test. */
    for (int test = 0; test < 2 && !count; test++)
        outcome = MPI_Testsome(2 * size, guard->receives, &count, guard->finished, guard->statuses);
    for (int i = 0; i < count; i++) {
        int index = guard->finished[i];
        Peer *peer = &guard->peers[index % size];
        check(peer, outcome == MPI_SUCCESS ? outcome : guard->statuses[i].MPI_ERROR, &guard->receives[index]);
        if (index >= size)
            send_piece(guard, index % size, false);
        else if (!peer->broken)
            take_piece(guard, index, &guard->statuses[i]);
    }
    return count > 0;
}

/* Beats. */

/* The launcher has a warning of its own for this. It keeps back a line that does not start with the program's name. */
static _Noreturn void give_up(const Guard *guard, const char *reason)
{
    if (!guard->closing)
        fprintf(stderr, "Rank %d of tram gives up, since %s.\n", guard->world.rank, reason);
    _exit(EXIT_FAILURE);
}

/* However many beats are due, one is counted: this rank has not been listening meanwhile. */
static void beat_if_due(Guard *guard)
{
    if (!guard->beats_due)
        return;
    guard->beats_due = 0;
    advance(guard);
    for (RankId rank = 0; rank < guard->world.size; rank++) {
        Detector *detector = &guard->peers[rank].detector;
        if (detector->patience)
            send_piece(guard, rank, true);
        if (guard->peers[rank].broken && rank != RANK_FRONT)
            detector_despair(detector);
        if (!detector_beat(detector))
            continue;
        if (rank == RANK_FRONT)
            give_up(guard, "rank 0 has died or stopped");
        queue_push(&guard->arrived, packet_new((Message){.kind = MESSAGE_SILENT, .rank = rank}, NULL, 0));
    }
}

/* If the other thread is in MPI, the beat is left to it. It may be there for ever: a rank that dies as it writes to
 * shared memory can leave the reader spinning. */
static void *keep_time(void *context)
{
    Guard *guard = context;
    long nanoseconds = (long)(guard->beat_seconds * 1e9);
    for (;;) {
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
        clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000},
                        NULL);
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
        if (++guard->beats_due > PATIENCE_WITH_MPI)
            give_up(guard, "a call of MPI does not return");
        if (pthread_mutex_trylock(&guard->lock) == 0) {
            beat_if_due(guard);
            pthread_mutex_unlock(&guard->lock);
        }
    }
}

/* The carrier. */

static void send(void *context, RankId to, Packet *packet)
{
    Guard *guard = context;
    pthread_mutex_lock(&guard->lock);
    queue_push(&guard->peers[to].outflow.packets, packet);
    if (guard->sends[to] != MPI_REQUEST_NULL)
        advance(guard);
    send_piece(guard, to, false);
    beat_if_due(guard);
    pthread_mutex_unlock(&guard->lock);
}

/* The next packet, or NULL. `moved` tells whether any piece came or went. */
static Packet *look(Guard *guard, bool *moved)
{
    pthread_mutex_lock(&guard->lock);
    *moved = !guard->arrived.first && advance(guard);
    beat_if_due(guard);
    Packet *packet = queue_pop(&guard->arrived);
    pthread_mutex_unlock(&guard->lock);
    return packet;
}

static Packet *receive(void *context, bool waits)
{
    Guard *guard = context;
    for (double since = waits ? clock_seconds() : 0;;) {
        bool moved;
        Packet *packet = look(guard, &moved);
        if (packet || (!waits && !moved))
            return packet;
        if (moved)
            since = clock_seconds();
        else
            transport_back_off(guard->world, since);
    }
}

/* Whether a rank that is still heard has yet to be sent something. */
static bool owes_piece(Guard *guard)
{
    pthread_mutex_lock(&guard->lock);
    bool owes = false;
    for (RankId rank = 0; rank < guard->world.size; rank++)
        owes |= guard->peers[rank].detector.patience && guard->sends[rank] != MPI_REQUEST_NULL;
    pthread_mutex_unlock(&guard->lock);
    return owes;
}

static void stop_clock(Guard *guard)
{
    pthread_cancel(guard->clock);
    pthread_join(guard->clock, NULL);
}

static void finalize(Guard *guard)
{
    for (RankId rank = 0; rank < guard->world.size; rank++)
        if (guard->receives[rank] != MPI_REQUEST_NULL)
            MPI_Cancel(&guard->receives[rank]);
    transport_close(guard->plain);
}

/* The clock runs until the end, since a rank may die even now. Without MPI_Finalize the pieces are never freed, for MPI
 * may still write to them. */
static void finish(void *context)
{
    Guard *guard = context;
    guard->closing = true;
    transport_agree(guard->transport, true);
    for (double since = clock_seconds(); guard->world.rank == RANK_FRONT && owes_piece(guard);) {
        free(receive(guard, false));
        transport_back_off(guard->world, since);
    }
    pthread_mutex_lock(&guard->lock);
    if (transport_view(guard->transport)->number) {
        stop_clock(guard);
        return;
    }
    finalize(guard);
    stop_clock(guard);
    for (RankId rank = 0; rank < guard->world.size; rank++) {
        Peer *peer = &guard->peers[rank];
        queue_clear(&peer->outflow.packets);
        free(peer->inflow.packet);
        free(peer->outgoing);
        free(peer->incoming);
    }
    queue_clear(&guard->arrived);
    free(guard->peers);
    free(guard->receives);
    free(guard->finished);
    free(guard->statuses);
    free(guard);
}

static void meet(Guard *guard, RankId rank)
{
    Peer *peer = &guard->peers[rank];
    *peer = (Peer){0};
    guard->receives[rank] = guard->sends[rank] = MPI_REQUEST_NULL;
    if (rank == guard->world.rank)
        return;
    peer->outgoing = resize(NULL, PIECE_WORDS, sizeof(uint64_t));
    peer->incoming = resize(NULL, PIECE_WORDS, sizeof(uint64_t));
    peer->detector.patience = guard->world.rank == RANK_FRONT ? PATIENCE : rank == RANK_FRONT ? PATIENCE_WITH_FRONT : 0;
    expect_piece(guard, rank);
}

/* The thread takes no signal, since one must interrupt the other thread's read or write. */
static void start_clock(Guard *guard)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&guard->clock, NULL, keep_time, guard);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        errx(EXIT_FAILURE, "error: cannot start the failure detector: %s", strerror(error));
}

Transport *transport_guard(Transport *plain, double patience)
{
    World world = transport_world(plain);
    if (world.size == 1)
        return plain;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    /* Over TCP, Open MPI may write to the socket of a rank that has died, and that would kill the writer. */
    signal(SIGPIPE, SIG_IGN);

    size_t size = (size_t)world.size;
    Guard *guard = resize(NULL, 1, sizeof *guard);
    *guard = (Guard){.plain = plain,
                     .world = world,
                     .beat_seconds = patience / PATIENCE,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .peers = resize(NULL, size, sizeof(Peer)),
                     .receives = resize(NULL, 2 * size, sizeof(MPI_Request)),
                     .finished = resize(NULL, 2 * size, sizeof(int)),
                     .statuses = resize(NULL, 2 * size, sizeof(MPI_Status))};
    guard->sends = guard->receives + size;
    for (RankId rank = 0; rank < world.size; rank++)
        meet(guard, rank);
    guard->transport = transport_new((Carrier){guard, send, .receive = receive, .close = finish}, world, NULL);
    start_clock(guard);
    return guard->transport;
}
