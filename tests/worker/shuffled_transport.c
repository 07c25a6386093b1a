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

enum { ARENA_WORDS = 32 << 20, MEMORY_LIMIT = 64 << 20, TURN_NANOSECONDS = 20000, DETECTION_TURNS_MOST = 60 };
enum { EXIT_DEADLOCK = 3, EXIT_FULL, EXIT_VIEWS_DIFFER };

/* A rank that is outside waits to join a pooled job. */
typedef enum { RANK_RUNNING, RANK_BLOCKED, RANK_OUTSIDE, RANK_STOPPED } RankState;

/* Shared by the processes, at the same address in each. */
typedef struct {
    RankId size;
    Random random;
    long nanoseconds;
    sem_t turns[RANKS_MOST];
    RankState states[RANKS_MOST];
    PacketQueue channels[RANKS_MOST][RANKS_MOST]; /* to, from; what a carrier itself brings is from the receiver */
    const TestFile *files;

    Troubles troubles;
    unsigned change_turns[CHANGES_MOST];
    unsigned detection_turns[RANKS_MOST]; /* when each will be found silent, or 0 */
    bool doomed[RANKS_MOST];              /* it has been or will be */
    View *view;                           /* the coordinator's */
    Seat seen[CHANGES_MOST + 2][RANKS_MOST];
    bool is_seen[CHANGES_MOST + 2];

    Outcome outcome;
    size_t used;
    uint64_t arena[ARENA_WORDS];
} Network;

/* One rank's end of the network. */
typedef struct {
    RankId rank;
    bool asking;
    Transport *transport;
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

static void *reserve(size_t size)
{
    uint64_t *room = &network->arena[network->used];
    network->used += size / sizeof *room + 1;
    if (network->used > ARENA_WORDS)
        _exit(EXIT_FULL);
    return room;
}

static void enqueue(RankId to, RankId from, Packet *packet)
{
    size_t size = sizeof *packet + packet->length;
    queue_push(&network->channels[to][from], memcpy(reserve(size), packet, size));
    free(packet);
}

/* Troubles. */

static void announce(RankId rank, Standing standing)
{
    view_next(network->view);
    view_change(network->view, rank, standing);
    for (RankId to = 0; to < network->size; to++)
        if (to == rank || view_has(network->view, to))
            enqueue(to, to, view_packet(network->view));
}

static void doom(RankId rank)
{
    network->doomed[rank] = true;
    network->detection_turns[rank] = network->outcome.turns + 1 + random_below(&network->random, DETECTION_TURNS_MOST);
    network->outcome.losses++;
}

/* Only some of what it has sent arrives. */
static void kill_rank(RankId rank)
{
    doom(rank);
    for (RankId to = 0; to < network->size; to++) {
        PacketQueue all = network->channels[to][rank], *kept = &network->channels[to][rank];
        for (*kept = (PacketQueue){0}; all.first && random_below(&network->random, 3);)
            queue_push(kept, queue_pop(&all));
    }
    network->states[rank] = RANK_STOPPED;
    sem_post(&network->turns[rank]);
}

static void make_change(void)
{
    RankId rank = 1 + (RankId)random_below(&network->random, network->size - 1);
    bool pooled = network->troubles.pooled;
    if (network->doomed[rank] || network->states[rank] == RANK_STOPPED)
        return;
    if (!view_has(network->view, rank)) {
        if (network->states[rank] == RANK_OUTSIDE) {
            announce(rank, STANDING_MEMBER);
            network->outcome.joins++;
        }
    } else if (!random_below(&network->random, 4)) {
        pooled ? kill_rank(rank) : doom(rank);
    } else {
        pooled ? announce(rank, STANDING_ABSENT) : kill_rank(rank);
    }
}

static void detect(RankId rank)
{
    network->detection_turns[rank] = 0;
    if (network->troubles.pooled)
        announce(rank, STANDING_DEAD);
    else
        enqueue(RANK_FRONT, RANK_FRONT, packet_new((Message){.kind = MESSAGE_SILENT, .rank = rank}, NULL, 0));
}

/* Returns whether a silent rank has yet to be found. */
static bool make_trouble(void)
{
    if (network->size < 2 || network->states[RANK_FRONT] == RANK_STOPPED)
        return false;
    for (unsigned i = 0; i < network->troubles.changes; i++)
        if (network->change_turns[i] == network->outcome.turns)
            make_change();
    bool is_pending = false;
    for (RankId rank = 0; rank < network->size; rank++) {
        if (network->detection_turns[rank] == network->outcome.turns)
            detect(rank);
        is_pending |= network->detection_turns[rank] != 0;
    }
    return is_pending;
}

/* A coordinator sends away the members that are left, which are those that came too late to be told to stop. */
static void disband(void)
{
    view_next(network->view);
    for (RankId rank = 0; rank < network->size; rank++)
        if (view_has(network->view, rank))
            view_change(network->view, rank, STANDING_ABSENT);
    for (RankId rank = 0; rank < network->size; rank++)
        if (view_loses(network->view, rank))
            enqueue(rank, rank, view_packet(network->view));
}

static void check_view(const View *view)
{
    size_t size = (size_t)view->size * sizeof(Seat);
    if (network->is_seen[view->number] && memcmp(network->seen[view->number], view->seats, size) != 0)
        _exit(EXIT_VIEWS_DIFFER);
    memcpy(network->seen[view->number], view->seats, size);
    network->is_seen[view->number] = true;
}

/* Turns. */

static bool can_run(RankId rank)
{
    bool has_packet = false;
    for (RankId from = 0; from < network->size; from++)
        has_packet |= network->channels[rank][from].first != NULL;
    switch (network->states[rank]) {
    case RANK_BLOCKED: return has_packet;
    case RANK_OUTSIDE: return network->channels[rank][rank].first || network->states[RANK_FRONT] == RANK_STOPPED;
    default: return network->states[rank] == RANK_RUNNING;
    }
}

static void pass_turn(void)
{
    RankId ready[RANKS_MOST], count = 0, stopped = 0;
    for (bool is_pending = true; is_pending && !count;) {
        network->outcome.turns++;
        network->nanoseconds += TURN_NANOSECONDS;
        is_pending = make_trouble();
        for (RankId rank = 0; rank < network->size; rank++)
            if (can_run(rank))
                ready[count++] = rank;
    }
    for (RankId rank = 0; rank < network->size; rank++)
        stopped += network->states[rank] == RANK_STOPPED;
    if (count)
        sem_post(&network->turns[ready[random_below(&network->random, count)]]);
    else if (stopped < network->size)
        _exit(EXIT_DEADLOCK);
}

static void await_turn(const Port *port)
{
    while (sem_wait(&network->turns[port->rank]) != 0)
        continue;
    if (network->states[port->rank] == RANK_STOPPED)
        _exit(EXIT_SUCCESS);
}

/* The carrier. */

static void send(void *context, RankId to, Packet *packet)
{
    Port *port = context;
    const char *poison = network->troubles.poison;
    bool is_fatal =
        poison && packet->message.kind == MESSAGE_TEXT && memmem(packet->words, packet->length, poison, strlen(poison));
    port->asking |= packet->message.kind == MESSAGE_ASK;
    network->outcome.sent[packet->message.kind]++;
    enqueue(to, port->rank, packet);
    if (is_fatal) {
        kill_rank(port->rank);
        pass_turn();
        _exit(EXIT_SUCCESS);
    }
}

/* Looks at one channel only, so a packet may be overtaken any number of times. */
static Packet *look(Port *port)
{
    network->outcome.polls_while_asking += port->asking && network->states[port->rank] == RANK_RUNNING;
    check_view(transport_view(port->transport));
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

/* The ranks. */

static void write_text(void *context, const char *text, size_t length)
{
    fwrite(text, 1, length, context);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    if (diagnostic->severity == TRAM_WARNING && strstr(diagnostic->message, " is lost: "))
        network->outcome.loss_warnings++;
    else
        fprintf(context, "%s:%u:%u: %s\n", diagnostic->file ? diagnostic->file : "", diagnostic->line,
                diagnostic->column, diagnostic->message);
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

static bool run_as_member(Port *port, const View *view, const TramHost *host, const Job *job)
{
    World world = {.rank = port->rank, .size = network->size, .neighbours = 1};
    port->transport = transport_new((Carrier){port, send, .receive = receive}, world, view);
    network->states[port->rank] = RANK_RUNNING;
    bool succeeded = worker_run(port->transport, host, job, &network->outcome.statistics[port->rank]);
    transport_close(port->transport);
    return succeeded;
}

static void join_whenever_asked(Port *port, const TramHost *host, const Job *job)
{
    while (network->states[RANK_FRONT] != RANK_STOPPED) {
        const Packet *packet = queue_pop(&network->channels[port->rank][port->rank]);
        if (packet && view_gains((const View *)packet->words, port->rank))
            run_as_member(port, (const View *)packet->words, host, job);
        network->states[port->rank] = RANK_OUTSIDE;
        pass_turn();
        await_turn(port);
    }
}

static _Noreturn void be_rank(const Job *job, RankId rank)
{
    Port port = {.rank = rank};
    char *output;
    size_t length;
    FILE *stream = open_memstream(&output, &length);
    /* The other ranks have no callbacks, so one that printed or read would crash. */
    TramHost host = {.interpret = true, .memory_limit = MEMORY_LIMIT};
    if (rank == RANK_FRONT)
        host =
            (TramHost){stream, write_text, NULL, diagnose, read_file, .interpret = true, .memory_limit = MEMORY_LIMIT};

    View *first = view_new(network->size, network->troubles.pooled ? 1 : network->size);
    await_turn(&port);
    bool succeeded = view_has(first, rank) && run_as_member(&port, first, &host, job);
    if (!view_has(first, rank))
        join_whenever_asked(&port, &host, job);
    fclose(stream);
    if (rank == RANK_FRONT) {
        network->outcome.succeeded = succeeded;
        keep_output(&network->outcome, output);
        if (network->troubles.pooled)
            disband();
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

static void plan_troubles(Troubles troubles)
{
    network->troubles = troubles;
    for (unsigned i = 0; i < troubles.changes && troubles.turns; i++)
        network->change_turns[i] = 1 + random_below(&network->random, troubles.turns);
    View *view = view_new(network->size, troubles.pooled ? 1 : network->size);
    network->view = memcpy(reserve(view_bytes(view)), view, view_bytes(view));
    for (RankId rank = 0; rank < network->size; rank++)
        network->states[rank] = view_has(view, rank) ? RANK_RUNNING : RANK_OUTSIDE;
    free(view);
}

static const char *describe(int status)
{
    switch (WEXITSTATUS(status)) {
    case EXIT_DEADLOCK: return "deadlock";
    case EXIT_VIEWS_DIFFER: return "the views differ";
    default: return "a rank died";
    }
}

Outcome run_troubled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed, Troubles troubles)
{
    network = mmap(NULL, sizeof *network, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert_neq(network, MAP_FAILED);
    network->size = ranks;
    network->random = (Random){seed};
    network->files = files;
    plan_troubles(troubles);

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
    cr_assert_eq(status, 0, "%d ranks, seed %" PRIu64 ": %s, status %#x", ranks, seed, describe(status), status);
    return outcome;
}

Outcome run_shuffled(const Job *job, const TestFile *files, RankId ranks, uint64_t seed)
{
    return run_troubled(job, files, ranks, seed, (Troubles){0});
}

const Job main_job = {.paths = (const char *const[]){"main.cafe"}, .path_count = 1};

void expect_output(const Outcome *outcome, bool succeeded, const char *part)
{
    cr_expect_eq(outcome->succeeded, succeeded, "%s", outcome->output);
    cr_expect(strstr(outcome->output, part), "no '%s' in\n%s", part, outcome->output);
}
