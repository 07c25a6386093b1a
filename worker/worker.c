/* How ranks share a job.
 *
 * In its first pass every rank reads all the text, and so builds the same
 * modules, but runs only the spans that the front rank deals to it. After that
 * it helps with reductions that other ranks have opened. To reach one it reads
 * on, or, if it has gone past, starts again with a new engine. */
#include "worker/worker.h"

#include "tram/command/engine.h"
#include "tram/support/clock.h"
#include "worker/event.h"
#include "worker/files.h"
#include "worker/invitations.h"
#include "worker/tasks.h"
#include "worker/transcript.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Spans are claimed several at a time while a chunk takes less than this, so that asking costs little. */
#define CHUNK_SECONDS 8e-3
enum { CHUNK_MOST = 128 };
/* Each flush wakes mpirun, which takes longer than a short passage. A busy front rank leaves this long between two. */
#define FLUSH_SECONDS 5e-3
/* To look for messages after every command would take a twentieth of a proof score's time. */
#define POLL_SECONDS 50e-6

#define NO_SECTION UINT32_MAX

/* The spans that a rank has been dealt, as sections from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
    double since;
} Chunk;

typedef struct {
    const Job *job;
    TramHost host; /* what this rank's engines see */
    Statistics *statistics;
    Mailbox mailbox;
    Tram *engine;
    Tasks *tasks;
    Files files;
    bool stopping;

    Position position;
    double section_start, last_poll;
    bool first_pass;
    Chunk chunk;
    Invitations invitations;

    bool has_searched;
    uint32_t paths_met;     /* the `show path` commands that the first pass has come to */
    uint32_t path_answered; /* the number of the one that this rank is answering, or 0 */

    /* On the front rank. */
    Transcript transcript;
    bool flush_owed;
    double last_flush;
    uint32_t undealt;      /* the first span that no rank has */
    uint32_t last_section; /* NO_SECTION until the first pass has found it */
} Worker;

static bool is_front(const Worker *worker)
{
    return worker->mailbox.world.rank == RANK_FRONT;
}

static bool is_span(uint32_t section)
{
    return section % 2;
}

static uint32_t section_of_span(uint32_t span)
{
    return 2 * span + 1;
}

/* Whether this rank answers for the section that it is in. */
static bool is_owner(const Worker *worker)
{
    uint32_t section = worker->position.section;
    if (!worker->first_pass)
        return false;
    return is_span(section) ? worker->chunk.first <= section && section < worker->chunk.end : is_front(worker);
}

/* Messages. */

static void stop(Worker *worker)
{
    worker->stopping = true;
    tasks_cancel(worker->tasks);
}

static void flush_if_due(void *context, bool at_once)
{
    Worker *worker = context;
    const TramHost *host = worker->transcript.host;
    if (!worker->flush_owed || !host->flush || (!at_once && clock_seconds() < worker->last_flush + FLUSH_SECONDS))
        return;
    host->flush(host->context);
    worker->flush_owed = false;
    worker->last_flush = clock_seconds();
}

static void poll_if_due(Worker *worker)
{
    double now = clock_seconds();
    if (now < worker->last_poll + POLL_SECONDS)
        return;
    worker->last_poll = now;
    mailbox_poll(&worker->mailbox);
}

static void record(Worker *worker, Packet *packet)
{
    worker->flush_owed |= packet->message.position.section <= worker->transcript.head;
    transcript_add(&worker->transcript, packet);
    if (worker->transcript.failed || worker->transcript.head > worker->last_section)
        stop(worker);
}

static void deal(Worker *worker, const Message *claim)
{
    Message spans = {
        .kind = MESSAGE_SPANS, .position.section = section_of_span(worker->undealt), .count = claim->count};
    worker->undealt += (uint32_t)claim->count;
    mailbox_send_message(&worker->mailbox, claim->from, spans);
}

static void receive(void *context, Packet *packet)
{
    Worker *worker = context;
    Message message = packet->message;
    uint32_t section = message.position.section;
    switch (message.kind) {
    case MESSAGE_READ:
    case MESSAGE_FILE: files_receive(&worker->files, packet); return;
    case MESSAGE_TEXT:
    case MESSAGE_DIAGNOSTIC:
    case MESSAGE_EVENT:
    case MESSAGE_SEARCHED:
    case MESSAGE_PATH:
    case MESSAGE_DONE:
    case MESSAGE_FAILED: record(worker, packet); return;
    case MESSAGE_INVITE: invitations_add(&worker->invitations, packet_new(message, NULL, 0)); break;
    case MESSAGE_DISMISS: invitations_remove(&worker->invitations, message.position); break;
    case MESSAGE_CLAIM: deal(worker, &message); break;
    case MESSAGE_SPANS: worker->chunk = (Chunk){section, section + 2 * (uint32_t)message.count, clock_seconds()}; break;
    case MESSAGE_STOP: stop(worker); break;
    default: break;
    }
    if (message.kind <= MESSAGE_DISMISS)
        tasks_receive(worker->tasks, packet);
    else
        free(packet);
}

/* The host that this rank's engines see. */

static void report(Worker *worker, Packet *packet)
{
    if (is_front(worker))
        record(worker, packet);
    else
        mailbox_send(&worker->mailbox, RANK_FRONT, packet);
}

static void report_end(Worker *worker, uint32_t section, bool succeeded)
{
    Message end = {.kind = succeeded ? MESSAGE_DONE : MESSAGE_FAILED, .position.section = section};
    report(worker, packet_new(end, NULL, 0));
}

static void report_path_part(Worker *worker, uint32_t path, Packet *packet)
{
    packet->message.position = worker->position;
    packet->message.path = path;
    report(worker, packet);
}

/* Whether a later `show path` may need this rank, so that an error which ends its first pass must fail that too. */
static bool may_owe_paths(const Worker *worker)
{
    return worker->first_pass && (worker->has_searched || is_front(worker));
}

/* Where an error belongs. One in text that another rank owns is normally met by that rank too,
 * which hides this one. If it is not, it keeps this rank from its next span, and so fails that. */
static uint32_t section_at_fault(const Worker *worker)
{
    uint32_t section = worker->position.section, next_span = (section + 1) | 1;
    if (is_owner(worker))
        return section;
    if (!worker->first_pass || next_span >= worker->chunk.end)
        return NO_SECTION;
    return next_span > worker->chunk.first ? next_span : worker->chunk.first;
}

static void write_text(void *context, const char *text, size_t length)
{
    Worker *worker = context;
    if (worker->path_answered)
        report_path_part(worker, worker->path_answered, packet_new((Message){.kind = MESSAGE_TEXT}, text, length));
    else if (is_owner(worker))
        report(worker, packet_new((Message){.kind = MESSAGE_TEXT, .position = worker->position}, text, length));
    /* Others may be waiting for this rank, but within a reduction only a safe point may answer them. */
    if (!tasks_active(worker->tasks))
        poll_if_due(worker);
}

static void flush_text(void *context)
{
    flush_if_due(context, false);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    Worker *worker = context;
    if (worker->path_answered) {
        report_path_part(worker, worker->path_answered, diagnostic_packet(0, diagnostic));
        return;
    }
    if (diagnostic->severity == TRAM_ERROR && may_owe_paths(worker))
        report_path_part(worker, EVERY_LATER_PATH, diagnostic_packet(0, diagnostic));
    uint32_t section = section_at_fault(worker);
    if (is_owner(worker) || (diagnostic->severity == TRAM_ERROR && section != NO_SECTION))
        report(worker, diagnostic_packet(section, diagnostic));
}

static void observe(void *context, const TramEvent *event)
{
    Worker *worker = context;
    TramEvent told = *event;
    /* On the front rank, a pulse gives the rewrites that its `origin`, a rank, has made itself. */
    if (told.kind == TRAM_EVENT_PULSE) {
        told.origin = (size_t)worker->mailbox.world.rank;
        told.count += worker->statistics->rewrites;
    }
    if (told.kind == TRAM_EVENT_PULSE ? !worker->stopping : is_owner(worker))
        report(worker, event_packet(worker->position.section, &told));
}

static char *read_file(void *context, const char *path, size_t *length)
{
    Worker *worker = context;
    /* Every rank starts with the same file, and a thousand requests for it would hold up the front rank. */
    if (is_front(worker) || worker->job->separately || strcmp(path, worker->job->paths[0]) != 0)
        files_request(&worker->files, path);
    while (!files_known(&worker->files, path)) {
        if (worker->stopping) {
            errno = ECANCELED;
            return NULL;
        }
        mailbox_wait(&worker->mailbox, STATE_IDLE);
    }
    return files_copy(&worker->files, path, length);
}

/* Spans and reductions. */

static void claim_spans(Worker *worker)
{
    Chunk last = worker->chunk;
    uint32_t spans = (last.end - last.first) / 2;
    if (clock_seconds() - last.since > CHUNK_SECONDS)
        spans = (spans + 1) / 2;
    else if (spans < CHUNK_MOST)
        spans *= 2;
    mailbox_send_message(&worker->mailbox, RANK_FRONT, (Message){.kind = MESSAGE_CLAIM, .count = spans});
    while (!worker->stopping && worker->chunk.end == last.end)
        mailbox_wait(&worker->mailbox, STATE_IDLE);
}

/* Waits for a reduction to help with, and returns its INVITE message, or NULL if the job is over. */
static const Message *await_target(Worker *worker)
{
    while (!worker->stopping && !invitations_choose(&worker->invitations, (unsigned)worker->mailbox.world.rank))
        mailbox_wait(&worker->mailbox, STATE_IDLE);
    return worker->stopping ? NULL : &worker->invitations.target->message;
}

static SectionAction current_action(Worker *worker)
{
    if (worker->first_pass)
        return is_owner(worker) && !worker->stopping ? SECTION_RUN : SECTION_SKIP;
    const Message *target = await_target(worker);
    return target && target->position.section == worker->position.section ? SECTION_FOLLOW : SECTION_SKIP;
}

static SectionAction next_section(void *context)
{
    Worker *worker = context;
    if (is_owner(worker) && is_span(worker->position.section))
        statistics_add_span(worker->statistics, worker->section_start, worker->position.section / 2 + 1);
    if (is_owner(worker))
        report_end(worker, worker->position.section, true);
    uint32_t section = worker->position.section + 1;
    worker->position = (Position){.section = section};

    poll_if_due(worker);
    if (worker->first_pass && is_span(section) && section >= worker->chunk.end)
        claim_spans(worker);
    worker->section_start = clock_seconds();
    return current_action(worker);
}

static void searched(void *context)
{
    Worker *worker = context;
    if (!is_owner(worker))
        return;
    worker->has_searched = true;
    report(worker, packet_new((Message){.kind = MESSAGE_SEARCHED, .position = worker->position}, NULL, 0));
}

static bool begin_path(void *context)
{
    Worker *worker = context;
    if (!worker->first_pass)
        return false;
    uint32_t number = ++worker->paths_met;
    if (is_owner(worker))
        report(worker,
               packet_new((Message){.kind = MESSAGE_PATH, .position = worker->position, .count = number}, NULL, 0));
    if (!may_owe_paths(worker))
        return false;
    worker->path_answered = number;
    return true;
}

static void end_path(void *context, bool succeeded)
{
    Worker *worker = context;
    Message end = {.kind = succeeded ? MESSAGE_DONE : MESSAGE_FAILED};
    report_path_part(worker, worker->path_answered, packet_new(end, NULL, 0));
    worker->path_answered = 0;
}

/* Helps with the reduction here if it is the target. Returns when the target lies further on. */
static void follow(Worker *worker, Machine *machine, const Pattern *input)
{
    mailbox_poll(&worker->mailbox);
    const Message *target = await_target(worker);
    while (target && position_compare(target->position, worker->position) == 0) {
        Message invitation = *target;
        invitations_remove(&worker->invitations, worker->position);
        meter_start(worker->engine); /* the wait was no part of the reduction */
        tasks_help(worker->tasks, machine, input, invitation);
        target = await_target(worker);
    }
    if (!target || position_compare(target->position, worker->position) < 0)
        fault_raise(FAULT_CANCELLED);
}

static Term reduce(void *context, Machine *machine, const Pattern *input)
{
    Worker *worker = context;
    worker->position.reduction++;
    if (worker->stopping)
        fault_raise(FAULT_CANCELLED);
    if (is_owner(worker))
        return tasks_lead(worker->tasks, machine, worker->position, input);
    follow(worker, machine, input);
    return TERM_NONE;
}

/* Passes. */

static bool is_alone(const Worker *worker)
{
    return worker->mailbox.world.size == 1;
}

static bool run_files(Worker *worker, const char *const *paths, size_t count, SpanHooks hooks)
{
    Tram *tram = worker->engine = tram_new(&worker->host);
    if (!tram) {
        TramDiagnostic diagnostic = {TRAM_ERROR, .status = TRAM_OUT_OF_MEMORY,
                                     .message = "there is not enough memory to start"};
        worker->host.diagnose(worker->host.context, &diagnostic);
        return false;
    }
    if (!is_alone(worker)) {
        machine_schedule(tram_machine(tram), tasks_scheduler(worker->tasks));
        tram_set_span_hooks(tram, hooks);
        tram_set_reducer(tram, (Reducer){.context = worker, .reduce = reduce});
    }

    bool succeeded = true;
    for (size_t i = 0; succeeded && i < count; i++)
        succeeded = tram_run_file(tram, paths[i]);
    worker->statistics->rewrites += machine_rewrites(tram_machine(tram));
    tram_free(tram);
    return succeeded;
}

/* Each file is one span. */
static bool run_separately(Worker *worker)
{
    const Job *job = worker->job;
    for (size_t i = 0; i < job->path_count; i++) {
        SectionAction action = is_alone(worker) ? SECTION_RUN : next_section(worker);
        if (action != SECTION_SKIP && !run_files(worker, &job->paths[i], 1, (SpanHooks){.action = action}))
            return false;
        if (!is_alone(worker))
            next_section(worker);
    }
    return true;
}

static bool run_pass(Worker *worker)
{
    const Job *job = worker->job;
    worker->position = (Position){0};
    if (job->separately)
        return run_separately(worker);
    SpanHooks hooks = {.action = current_action(worker),
                       .context = worker,
                       .next_section = next_section,
                       .searched = searched,
                       .begin_path = begin_path,
                       .end_path = end_path};
    return run_files(worker, job->paths, job->path_count, hooks);
}

static void run_first_pass(Worker *worker)
{
    /* Each rank starts with one span, so that nobody has to ask. */
    uint32_t own = section_of_span((uint32_t)worker->mailbox.world.rank);
    worker->chunk = (Chunk){.first = own, .end = own + 2};
    worker->undealt = (uint32_t)worker->mailbox.world.size;

    bool succeeded = run_pass(worker);
    if (succeeded && is_span(worker->position.section))
        next_section(worker); /* a passage was left open */
    if (succeeded && is_front(worker)) {
        worker->last_section = worker->position.section;
        report_end(worker, worker->last_section, true);
    } else if (!succeeded && section_at_fault(worker) != NO_SECTION) {
        report_end(worker, section_at_fault(worker), false);
    }
    if (!succeeded && may_owe_paths(worker))
        report_path_part(worker, EVERY_LATER_PATH, packet_new((Message){.kind = MESSAGE_FAILED}, NULL, 0));
    worker->first_pass = false;
}

static bool run_together(Worker *worker, const TramHost *host)
{
    worker->host.context = worker;
    worker->host.write = write_text;
    worker->host.flush = flush_text;
    worker->host.diagnose = diagnose;
    worker->host.read = read_file;
    worker->host.observe = observe;
    worker->tasks = tasks_new(&worker->mailbox, worker->job->scheduling);
    worker->files = (Files){.mailbox = &worker->mailbox, .host = host, .broadcast = !worker->job->separately};
    worker->transcript = (Transcript){.host = host};
    worker->last_section = NO_SECTION;

    run_first_pass(worker);
    while (await_target(worker)) {
        run_pass(worker);
        /* A target that the pass failed to reach would fail it again. */
        const Packet *target = worker->invitations.target;
        if (target && position_compare(target->message.position, worker->position) > 0)
            invitations_remove(&worker->invitations, target->message.position);
    }
    flush_if_due(worker, true);
    if (is_front(worker))
        mailbox_broadcast(&worker->mailbox, packet_new((Message){.kind = MESSAGE_STOP}, NULL, 0));
    double since = clock_seconds();
    transport_drain(worker->mailbox.transport);
    statistics_add_wait(worker->statistics, since, STATE_IDLE);

    invitations_clear(&worker->invitations);
    queue_clear(&worker->mailbox.own);
    transcript_free(&worker->transcript);
    files_free(&worker->files);
    tasks_free(worker->tasks);
    return !worker->transcript.failed;
}

bool worker_run(Transport *transport, const TramHost *host, const Job *job, Statistics *statistics)
{
    Worker worker = {.job = job, .host = *host, .statistics = statistics, .first_pass = true};
    worker.mailbox = (Mailbox){.transport = transport,
                               .world = transport_world(transport),
                               .statistics = statistics,
                               .receive = receive,
                               .on_poll = flush_if_due,
                               .context = &worker};
    statistics_begin(statistics, job->timeline);
    bool succeeded = is_alone(&worker) ? run_pass(&worker) : run_together(&worker, host);
    statistics_end(statistics);
    return succeeded;
}
