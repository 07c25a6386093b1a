#include "tests/worker/shuffled_transport.h"

#include "tests/fixture/random.h"
#include "tram/machine/machine.h"

#include <inttypes.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ARENA_WORDS = 32 << 20, MEMORY_LIMIT = 64 << 20, TURN_NANOSECONDS = 20000, EXIT_DEADLOCK = 3, EXIT_FULL = 4 };

typedef enum { RANK_RUNNING, RANK_BLOCKED, RANK_STOPPED } RankState;

/* Shared by the processes, at the same address in each. */
typedef struct {
    RankId size;
    Random random;
    long nanoseconds;
    sem_t turns[RANKS_MOST];
    RankState states[RANKS_MOST];
    PacketQueue channels[RANKS_MOST][RANKS_MOST]; /* to, from */
    const TestFile *files;
    Outcome outcome;
    size_t used;
    uint64_t arena[ARENA_WORDS];
} Network;

/* One rank's end of the network. */
typedef struct {
    RankId rank;
    bool asking;
} Port;

static Network *network;

/* The linker's --wrap puts these two in front of the real ones. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(machine_new) __real_machine_new, __wrap_machine_new;
__typeof__(clock_gettime) __real_clock_gettime, __wrap_clock_gettime;

Machine *__wrap_machine_new(const TramHost *host)
{
    Machine *machine = __real_machine_new(host);
    Heap *heap = &machine_store(machine)->heap;
    heap->stress = network->size > 1;
    /* The flag counts from when the nursery is next emptied. */
    heap_reset(heap);
    return machine;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!network)
        return __real_clock_gettime(clock, time);
    *time = (struct timespec){network->nanoseconds / 1000000000, network->nanoseconds % 1000000000};
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool can_run(RankId rank)
{
    bool has_packet = false;
    for (RankId from = 0; from < network->size; from++)
        has_packet |= network->channels[rank][from].first != NULL;
    return network->states[rank] == RANK_RUNNING || (network->states[rank] == RANK_BLOCKED && has_packet);
}

static void pass_turn(void)
{
    RankId ready[RANKS_MOST], count = 0, stopped = 0;
    for (RankId rank = 0; rank < network->size; rank++) {
        stopped += network->states[rank] == RANK_STOPPED;
        if (can_run(rank))
            ready[count++] = rank;
    }
    network->nanoseconds += TURN_NANOSECONDS;
    if (count)
        sem_post(&network->turns[ready[random_below(&network->random, count)]]);
    else if (stopped < network->size)
        _exit(EXIT_DEADLOCK);
}

static void await_turn(const Port *port)
{
    while (sem_wait(&network->turns[port->rank]) != 0)
        continue;
}

static void send(void *context, RankId to, Packet *packet)
{
    Port *port = context;
    port->asking |= packet->message.kind == MESSAGE_ASK;
    size_t size = sizeof *packet + packet->length;
    uint64_t *room = &network->arena[network->used];
    network->used += size / sizeof *room + 1;
    if (network->used > ARENA_WORDS)
        _exit(EXIT_FULL);
    queue_push(&network->channels[to][port->rank], memcpy(room, packet, size));
    network->outcome.sent[packet->message.kind]++;
    free(packet);
}

/* Looks at one channel only, so a packet may be overtaken any number of times. */
static Packet *look(Port *port)
{
    network->outcome.polls_while_asking += port->asking && network->states[port->rank] == RANK_RUNNING;
    pass_turn();
    await_turn(port);
    const Packet *packet = queue_pop(&network->channels[port->rank][random_below(&network->random, network->size)]);
    if (packet && packet->message.kind == MESSAGE_GRANT)
        port->asking = false;
    return packet ? packet_copy(packet) : NULL;
}

static Packet *receive(void *context, bool waits)
{
    Port *port = context;
    network->states[port->rank] = waits ? RANK_BLOCKED : RANK_RUNNING;
    Packet *packet = look(port);
    while (waits && !packet)
        packet = look(port);
    network->states[port->rank] = RANK_RUNNING;
    return packet;
}

static void write_text(void *context, const char *text, size_t length)
{
    fwrite(text, 1, length, context);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    fprintf(context, "%s:%u:%u: %s\n", diagnostic->file ? diagnostic->file : "", diagnostic->line, diagnostic->column,
            diagnostic->message);
}

static char *read_file(void *context, const char *path, size_t *length)
{
    (void)context;
    network->outcome.reads++;
    return test_file_read(network->files, path, length);
}

static void keep_output(Outcome *outcome, char *output)
{
    for (char *line; (line = strsep(&output, "\n"));) {
        const char *timing = strstr(line, " sec for parse, ");
        size_t used = strlen(outcome->output);
        if (timing)
            outcome->shown_rewrites += strtoull(strstr(timing + 1, " sec for ") + strlen(" sec for "), NULL, 10);
        else if (*line)
            snprintf(outcome->output + used, OUTPUT_SIZE - used, "%s\n", line);
    }
}

static _Noreturn void be_rank(const Job *job, RankId rank)
{
    Port port = {.rank = rank};
    Transport *transport = transport_new((Carrier){&port, send, .receive = receive},
                                         (World){.rank = rank, .size = network->size, .neighbours = 1}, NULL);
    char *output;
    size_t length;
    FILE *stream = open_memstream(&output, &length);
    /* The other ranks have no callbacks, so one that printed or read would crash. */
    TramHost host = {.interpret = true, .memory_limit = MEMORY_LIMIT};
    if (rank == RANK_FRONT)
        host =
            (TramHost){stream, write_text, NULL, diagnose, read_file, .interpret = true, .memory_limit = MEMORY_LIMIT};

    await_turn(&port);
    Outcome *outcome = &network->outcome;
    bool succeeded = worker_run(transport, &host, job, &outcome->statistics[rank]);
    fclose(stream);
    if (rank == RANK_FRONT) {
        outcome->succeeded = succeeded;
        keep_output(outcome, output);
    }
    network->states[rank] = RANK_STOPPED;
    pass_turn();
    _exit(EXIT_SUCCESS);
}

/* The status of the first rank that did not end well, or 0. The others would wait for it for ever. */
static int await_ranks(pid_t *processes, RankId ranks)
{
    int failure = 0, status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        failure = failure ? failure : status;
        for (RankId rank = 0; rank < ranks; rank++) {
            if (processes[rank] == ended)
                processes[rank] = 0;
            else if (failure && processes[rank])
                kill(processes[rank], SIGKILL);
        }
    }
    return failure;
}

Outcome run_shuffled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed)
{
    network = mmap(NULL, sizeof *network, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert_neq(network, MAP_FAILED);
    network->size = ranks;
    network->random = (Random){seed};
    network->files = files;

    pid_t processes[RANKS_MOST] = {0};
    for (RankId rank = 0; rank < ranks; rank++) {
        sem_init(&network->turns[rank], true, 0);
        processes[rank] = fork();
        if (processes[rank] == 0)
            be_rank(job, rank);
        cr_assert_gt(processes[rank], 0);
    }
    pass_turn();
    int status = await_ranks(processes, ranks);

    Outcome outcome = network->outcome;
    munmap(network, sizeof *network);
    network = NULL;
    cr_assert_eq(status, 0, "%d ranks, seed %" PRIu64 ": %s, status %#x", ranks, seed,
                 WEXITSTATUS(status) == EXIT_DEADLOCK ? "deadlock" : "a rank died", status);
    return outcome;
}
