/* The cost model: turns the real command into a program for SimGrid's MPI.
 *
 * The host's clock is too noisy to time a thousand ranks on one core, so a rank
 * is charged for what it does, at rates that scripts/simulate has measured. The
 * linker's --wrap puts each function here in front of the one that it names.
 *
 * Invariant: what a rank owes is added to its clock before any other rank can
 * hear from it. SimGrid gives each rank its own copy of the variables here. */
#include "tram/machine/state.h"
#include "worker/link.h"
#include "worker/wire.h"

#include <err.h>
#include <getopt.h>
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
WRAP(wire_decode);
WRAP(link_open);
WRAP(link_send);
WRAP(link_broadcast);
WRAP(link_poll);
WRAP(link_wait);
WRAP(link_drain);

#define TIMER_SLACK_SECONDS 50e-6 /* Linux's default */
#define POLL_SECONDS 250e-9       /* Open MPI's two probes */

static struct {
    double rewrite, interpreted, word, message;
} seconds_per;

static const Machine *counted_machine;
static uint64_t counted_rewrites, counted_entries;
static const Plan *counted_plan;
static double owed, start;

/* By rank: counts the parcels on their way to it. Simulating each probe that finds none would take most of the time. */
static sg_sem_t *bells;

/* Forking twins are interpreted, which a lone process never pays for. */
static void count_twins(const Plan *plan)
{
    uint64_t entries = 0;
    EACH (callee, plan->reached) {
        const Routine *twin = plan->forking ? plan->forking[callee->symbol->id] : NULL;
        entries += twin && plan->callees[callee->symbol->id].forks ? twin->entries : 0;
    }
    owed += (double)(entries - (plan == counted_plan ? counted_entries : 0)) * seconds_per.interpreted;
    counted_plan = plan;
    counted_entries = entries;
}

static void count_rewrites(void)
{
    uint64_t rewrites = counted_machine ? machine_rewrites(counted_machine) : 0;
    if (rewrites > counted_rewrites) {
        owed += (double)(rewrites - counted_rewrites) * seconds_per.rewrite;
        count_twins(counted_machine->plan);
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

/* Terms on the wire. */

static void count_words(const Parcel *parcel)
{
    owed += (double)parcel->length / sizeof(Term) * seconds_per.word;
}

Parcel *__wrap_wire_encode(Message message, Term term)
{
    Parcel *parcel = __real_wire_encode(message, term);
    count_words(parcel);
    return parcel;
}

Parcel *__wrap_wire_encode_within(Message message, Term term, WireBounds bounds)
{
    Parcel *parcel = __real_wire_encode_within(message, term, bounds);
    if (parcel)
        count_words(parcel);
    else if (bounds.words != SIZE_MAX)
        owed += (double)bounds.words * seconds_per.word;
    return parcel;
}

Term __wrap_wire_decode(Heap *heap, const Parcel *parcel)
{
    count_words(parcel);
    return __real_wire_decode(heap, parcel);
}

/* Messages. SimGrid charges for the calls to MPI and for the network. */

static void read_rates(void)
{
    double alone,
        *rates[] = {&alone, &seconds_per.rewrite, &seconds_per.interpreted, &seconds_per.word, &seconds_per.message};
    char *text = getenv("RATES");
    for (size_t i = 0; i < LENGTH(rates); i++)
        if (!text || !((*rates[i] = strtod(text, &text)) > 0))
            errx(EXIT_FAILURE, "error: RATES must hold five numbers above 0; see scripts/simulate");
}

Link *__wrap_link_open(void)
{
    read_rates();
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* huge pages would cost a thousand ranks 4 GB */

    Link *link = __real_link_open();
    World world = link_world(link);
    if (world.rank == RANK_FRONT) {
        bells = resize(NULL, (size_t)world.size, sizeof(sg_sem_t));
        for (RankId rank = 0; rank < world.size; rank++)
            bells[rank] = sg_sem_init(0);
    }
    MPI_Bcast(&bells, sizeof bells, MPI_BYTE, RANK_FRONT, MPI_COMM_WORLD); /* the ranks share an address space */
    MPI_Barrier(MPI_COMM_WORLD);
    start = simgrid_get_clock();
    optind = 0; /* the C library is shared, and another rank has read its options already */
    return link;
}

void __wrap_link_send(Link *link, RankId to, Parcel *parcel)
{
    pay();
    __real_link_send(link, to, parcel);
    sg_sem_release(bells[to]);
}

void __wrap_link_broadcast(Link *link, Parcel *parcel)
{
    pay();
    if (parcel->message.kind == MESSAGE_STOP)
        printf("simulated seconds %.6f\n", simgrid_get_clock() - start);
    __real_link_broadcast(link, parcel);
    for (RankId to = 0; to < link_world(link).size; to++)
        if (to != link_world(link).rank)
            sg_sem_release(bells[to]);
}

Parcel *__wrap_link_poll(Link *link)
{
    pay();
    sg_sem_t bell = bells[link_world(link).rank];
    Parcel *parcel = sg_sem_would_block(bell) ? NULL : __real_link_poll(link);
    if (parcel)
        sg_sem_acquire(bell);
    owed += parcel ? seconds_per.message : POLL_SECONDS;
    return parcel;
}

/* When a rank that has waited so long would next be awake. */
static double waking(double waited)
{
    double time = 0;
    while (time < waited)
        time += link_pause(time) > 0 ? link_pause(time) + TIMER_SLACK_SECONDS : POLL_SECONDS;
    return time;
}

Parcel *__wrap_link_wait(Link *link)
{
    pay();
    double since = simgrid_get_clock();
    sg_sem_acquire(bells[link_world(link).rank]);
    double waited = simgrid_get_clock() - since;
    owed += waking(waited) - waited + seconds_per.message;
    pay();
    return __real_link_wait(link);
}

/* The real one makes a sum for which SimGrid sends a message between every two ranks. */
void __wrap_link_drain(Link *link)
{
    pay();
    MPI_Barrier(MPI_COMM_WORLD);
    while (!sg_sem_would_block(bells[link_world(link).rank]))
        free(__wrap_link_wait(link));
    MPI_Barrier(MPI_COMM_WORLD);
}
// NOLINTEND(bugprone-reserved-identifier)
