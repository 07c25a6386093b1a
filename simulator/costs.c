/* The cost model: turns the real command into a program for SimGrid's MPI.
 *
 * The host's clock is too noisy to time a thousand ranks on one core, so a rank
 * is charged for what it does, at rates that scripts/simulate has measured. The
 * linker's --wrap puts each function here in front of the one that it names.
 *
 * Invariant: what a rank owes is added to its clock before any other rank can
 * hear from it. SimGrid gives each rank its own copy of the variables here. */
#include "tram/coordinate/linda/shard.h"
#include "tram/machine/state.h"
#include "tram/search/solutions.h"
#include "tram/search/spread/level.h"
#include "tram/search/spread/shard.h"
#include "worker/statistics.h"
#include "worker/transport.h"
#include "worker/wire.h"

#include <err.h>
#include <mpi.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(clock_gettime);
WRAP(nanosleep);
WRAP(machine_new);
WRAP(machine_free);
WRAP(machine_credit);
WRAP(wire_encode);
WRAP(wire_encode_within);
WRAP(wire_decode_words);
WRAP(shard_enter);
WRAP(tester_accepts);
WRAP(level_end_keys);
WRAP(shard_serve);
WRAP(statistics_begin);
WRAP(transport_open);
WRAP(transport_send);
WRAP(transport_broadcast);
WRAP(transport_poll);
WRAP(transport_wait);
WRAP(transport_drain);
WRAP(transport_all_same);

#define TIMER_SLACK_SECONDS 50e-6 /* Linux's default */
#define ACTION_SECONDS 100e-9     /* an action on a tuple space: see docs/parallel.md */
#define BYTE_SECONDS 1e-10        /* a link of 10 GB/s */
#define POLL_SECONDS 250e-9       /* Open MPI's two probes */

static struct {
    double rewrite, interpreted, word, message;
    double state_byte, numbering; /* 0 if they were not given */
} seconds_per;

static const Machine *counted_machine;
static uint64_t counted_rewrites, counted_calls;
static const Plan *counted_plan;
static double owed, start;

/* By rank: a semaphore that counts the packets on their way to it. Simulating each probe that finds none would take
 * most of the time. */
static sg_sem_t *arrivals;

/* Forking routines are interpreted, which a lone process never pays for. */
static void count_forking_calls(const Plan *plan)
{
    uint64_t calls = 0;
    EACH (callee, plan->reached) {
        const Routine *forking = plan->forking ? plan->forking[callee->symbol->id] : NULL;
        calls += forking && plan->operators[callee->symbol->id].forks ? forking->calls : 0;
    }
    owed += (double)(calls - (plan == counted_plan ? counted_calls : 0)) * seconds_per.interpreted;
    counted_plan = plan;
    counted_calls = calls;
}

static void count_rewrites(void)
{
    uint64_t rewrites = counted_machine ? machine_rewrites(counted_machine) : 0;
    if (rewrites > counted_rewrites) {
        owed += (double)(rewrites - counted_rewrites) * seconds_per.rewrite;
        count_forking_calls(counted_machine->plan);
    }
    counted_rewrites = rewrites;
}

static void pay(void)
{
    count_rewrites();
    if (owed > 0)
        sg_actor_sleep_for(owed);
    owed = 0;
}

/* Time. */

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    count_rewrites();
    long nanoseconds = (long)((simgrid_get_clock() + owed) * 1e9);
    *time = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
    return 0;
}

int __wrap_nanosleep(const struct timespec *duration, struct timespec *left)
{
    (void)left;
    owed += (double)duration->tv_sec + (double)duration->tv_nsec * 1e-9 + TIMER_SLACK_SECONDS;
    pay();
    return 0;
}

/* Rewrites, whose rate includes the collections that they cause. */

Machine *__wrap_machine_new(const TramHost *host)
{
    Machine *machine = __real_machine_new(host);
    counted_machine = machine;
    return machine;
}

void __wrap_machine_free(Machine *machine)
{
    count_rewrites();
    counted_machine = NULL;
    counted_rewrites = 0;
    __real_machine_free(machine);
}

void __wrap_machine_credit(Machine *machine, uint64_t rewrites)
{
    count_rewrites();
    __real_machine_credit(machine, rewrites);
    counted_rewrites = machine_rewrites(machine);
}

/* Tuple spaces. */

Term __wrap_shard_serve(LindaRun *run, TupleShard *shard, Term action, Process *process)
{
    owed += ACTION_SECONDS;
    return __real_shard_serve(run, shard, action, process);
}

/* Terms on the wire. */

static void count_words(const Packet *packet)
{
    owed += (double)packet->length / sizeof(Term) * seconds_per.word;
}

Packet *__wrap_wire_encode(Message message, Term term)
{
    Packet *packet = __real_wire_encode(message, term);
    count_words(packet);
    return packet;
}

Packet *__wrap_wire_encode_within(Message message, Term term, WireBounds bounds)
{
    Packet *packet = __real_wire_encode_within(message, term, bounds);
    if (packet)
        count_words(packet);
    else if (bounds.words != SIZE_MAX)
        owed += (double)bounds.words * seconds_per.word;
    return packet;
}

Term __wrap_wire_decode_words(Heap *heap, const uint64_t *words, size_t count)
{
    owed += (double)count * seconds_per.word;
    return __real_wire_decode_words(heap, words, count);
}

/* A search that has spread. The rate of its rewrites covers all that a lone search does with a state, storing included.
 * These come on top of that. */

static size_t latest_state_bytes;

Entry __wrap_shard_enter(Shard *shard, Packed state)
{
    if (!(seconds_per.state_byte > 0 && seconds_per.numbering > 0))
        errx(EXIT_FAILURE, "error: for a search, RATES must hold seven numbers above 0; see scripts/simulate");
    latest_state_bytes = state.length;
    owed += (double)state.length * seconds_per.state_byte;
    return __real_shard_enter(shard, state);
}

/* An owner unpacks a new state to test it, which a lone search need not. That costs about as much as to store it. */
bool __wrap_tester_accepts(Tester *tester, Term term)
{
    owed += (double)latest_state_bytes * seconds_per.state_byte;
    return __real_tester_accepts(tester, term);
}

void __wrap_level_end_keys(Level *level, Trail *trail, size_t first)
{
    __real_level_end_keys(level, trail, first);
    owed += (double)level->found * seconds_per.numbering;
}

/* Messages. SimGrid charges for the calls to MPI and for latency. Each end pays for the bytes, as in the LogGP model.
 * SimGrid could share its links among the messages instead, but is too slow if a hundred ranks all send to all. */

static double link_seconds(const Packet *packet)
{
    return (double)(sizeof *packet + packet->length) * BYTE_SECONDS;
}

static void read_rates(void)
{
    double alone,
        *rates[] = {&alone, &seconds_per.rewrite, &seconds_per.interpreted, &seconds_per.word, &seconds_per.message};
    char *text = getenv("RATES");
    for (size_t i = 0; i < LENGTH(rates); i++)
        if (!text || !((*rates[i] = strtod(text, &text)) > 0))
            errx(EXIT_FAILURE, "error: RATES must hold five numbers above 0; see scripts/simulate");
    seconds_per.state_byte = strtod(text, &text);
    seconds_per.numbering = strtod(text, NULL);
}

Transport *__wrap_transport_open(void)
{
    read_rates();
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* huge pages would cost a thousand ranks 4 GB */

    Transport *transport = __real_transport_open();
    World world = transport_world(transport);
    if (world.rank == RANK_FRONT) {
        arrivals = resize(NULL, (size_t)world.size, sizeof(sg_sem_t));
        for (RankId rank = 0; rank < world.size; rank++)
            arrivals[rank] = sg_sem_init(0);
    }
    MPI_Bcast(&arrivals, sizeof arrivals, MPI_BYTE, RANK_FRONT, MPI_COMM_WORLD); /* the ranks share an address space */
    return transport;
}

/* The job's time starts here, for all ranks at once. */
void __wrap_statistics_begin(Statistics *statistics, bool timed)
{
    pay();
    MPI_Barrier(MPI_COMM_WORLD);
    start = simgrid_get_clock();
    __real_statistics_begin(statistics, timed);
}

void __wrap_transport_send(Transport *transport, RankId to, Packet *packet)
{
    owed += link_seconds(packet);
    pay();
    __real_transport_send(transport, to, packet);
    sg_sem_release(arrivals[to]);
}

void __wrap_transport_broadcast(Transport *transport, Packet *packet)
{
    owed += link_seconds(packet) * (transport_world(transport).size - 1);
    pay();
    if (packet->message.kind == MESSAGE_STOP)
        printf("simulated seconds %.6f\n", simgrid_get_clock() - start);
    __real_transport_broadcast(transport, packet);
    for (RankId to = 0; to < transport_world(transport).size; to++)
        if (to != transport_world(transport).rank)
            sg_sem_release(arrivals[to]);
}

Packet *__wrap_transport_poll(Transport *transport)
{
    pay();
    sg_sem_t arrival = arrivals[transport_world(transport).rank];
    Packet *packet = sg_sem_would_block(arrival) ? NULL : __real_transport_poll(transport);
    if (packet)
        sg_sem_acquire(arrival);
    owed += packet ? seconds_per.message + link_seconds(packet) : POLL_SECONDS;
    return packet;
}

/* When a rank that has waited so long would next be awake. */
static double waking(double waited)
{
    double time = 0;
    while (time < waited)
        time += transport_pause(time) > 0 ? transport_pause(time) + TIMER_SLACK_SECONDS : POLL_SECONDS;
    return time;
}

Packet *__wrap_transport_wait(Transport *transport)
{
    pay();
    double since = simgrid_get_clock();
    sg_sem_acquire(arrivals[transport_world(transport).rank]);
    double waited = simgrid_get_clock() - since;
    owed += waking(waited) - waited + seconds_per.message;
    pay();
    Packet *packet = __real_transport_wait(transport);
    owed += packet ? link_seconds(packet) : 0;
    return packet;
}

/* The real one makes a sum for which SimGrid sends a message between every two ranks. */
void __wrap_transport_drain(Transport *transport)
{
    pay();
    MPI_Barrier(MPI_COMM_WORLD);
    while (!sg_sem_would_block(arrivals[transport_world(transport).rank]))
        free(__wrap_transport_wait(transport));
    MPI_Barrier(MPI_COMM_WORLD);
}

/* smpirun gives every rank the same arguments, and to compare them would take as many messages as that sum. */
bool __wrap_transport_all_same(Transport *transport, uint64_t value)
{
    (void)transport, (void)value;
    return true;
}
// NOLINTEND(bugprone-reserved-identifier)
