/* How ranks share a job.
 *
 * In its first pass every rank reads all the text, and so builds the same modules, but runs only the spans (see
 * tram/command/span.c) that it owns. Rank R starts with span R. When it comes to a span beyond those that it has, it
 * claims a chunk of further ones from the front rank, which deals them in order: this is self-scheduling. With two
 * ranks:
 *
 *     red a .           span 0    rank 0 runs it, and it takes long; rank 1 skips it
 *     red b .           span 1    rank 1 runs it
 *     red c .  red d .  spans 2 and 3    rank 1 claims both, and rank 0 will skip them
 *
 * After that pass a rank helps with the reductions that it has been invited to. Terms on the wire mean something only
 * in their module, so the helper must first reach the same reduction in the text. It makes another pass with a new
 * engine, skipping every span but that one, and calls tasks_help there. For a later reduction it reads on, and for an
 * earlier one it abandons the pass and starts another.
 *
 * The spans of a lost rank are run in a further pass like the first. A rank that joins late begins with one too. */
#include "worker/state.h"

#include "tram/machine/scheduler.h"
#include "tram/support/clock.h"

#include <assert.h>
#include <stdlib.h>

/* A rank doubles its next chunk if the last took less than this, and else halves it, so that asking costs little. */
#define CHUNK_SECONDS 8e-3
enum { CHUNK_MOST = 128 };
/* To look for messages after every command would take a twentieth of a proof score's time. */
#define POLL_SECONDS 50e-6

/* Messages. */

void worker_stop(Worker *worker)
{
    worker->stopping = true;
    tasks_cancel(worker->tasks);
}

void worker_poll_if_due(Worker *worker)
{
    double now = clock_seconds();
    if (now < worker->last_poll + POLL_SECONDS)
        return;
    worker->last_poll = now;
    mailbox_poll(&worker->mailbox);
}

static void on_poll(void *context, bool waits)
{
    Worker *worker = context;
    output_flush_if_due(worker, waits);
    if (!worker->job->bear)
        return;
    Load load = tasks_load(worker->tasks);
    if (load == LOAD_BUSY && !worker->owning)
        load = worker->invitations.target || worker->called ? LOAD_HELPING : LOAD_SPARE;
    worker->job->bear(worker->transcript.host->context, load);
}

static Chunk chunk_of(uint32_t first_section, uint32_t spans)
{
    if (!spans)
        return (Chunk){.first = NO_SECTION, .end = NO_SECTION};
    return (Chunk){.first = first_section, .end = first_section + 2 * spans, .since = clock_seconds()};
}

static void change_view(Worker *worker)
{
    if (transport_is_cut_off(worker->mailbox.transport)) {
        worker->transcript.failed |= is_front(worker) && !worker->stopping;
        worker_stop(worker);
        return;
    }
    invitations_clear(&worker->invitations);
    tasks_change_view(worker->tasks);
    if (is_front(worker))
        dealing_change_view(worker);
}

static void receive(void *context, Packet *packet)
{
    Worker *worker = context;
    Message message = packet->message;
    if (tasks_is_outdated(worker->tasks, &message)) {
        free(packet);
        return;
    }
    switch (message.kind) {
    case MESSAGE_READ:
    case MESSAGE_FILE: files_receive(&worker->files, packet); break;
    case MESSAGE_TEXT:
    case MESSAGE_DIAGNOSTIC:
    case MESSAGE_EVENT:
    case MESSAGE_SEARCHED:
    case MESSAGE_PATH:
    case MESSAGE_DONE:
    case MESSAGE_FAILED: output_record(worker, packet); break;
    case MESSAGE_OUTCOME: queue_push(&worker->outcomes, packet); break;
    case MESSAGE_CLAIM:
        dealing_answer_claim(worker, &message);
        free(packet);
        break;
    case MESSAGE_SPANS:
        worker->chunk = chunk_of(message.position.section, (uint32_t)message.count);
        worker->chunk.is_suspect = message.ticket;
        worker->claiming = false;
        free(packet);
        break;
    case MESSAGE_SUSPECT: queue_push(&worker->suspects, packet); break;
    case MESSAGE_VACANCY:
        worker->called = true;
        free(packet);
        break;
    case MESSAGE_VIEW:
        change_view(worker);
        free(packet);
        break;
    case MESSAGE_STOP:
        worker_stop(worker);
        free(packet);
        break;
    case MESSAGE_INVITE:
        if (!tasks_is_at(worker->tasks, message.position))
            invitations_add(&worker->invitations, packet_new(message, NULL, 0));
        tasks_receive(worker->tasks, packet);
        break;
    case MESSAGE_DISMISS:
        invitations_remove(&worker->invitations, message.position);
        tasks_receive(worker->tasks, packet);
        break;
    default: tasks_receive(worker->tasks, packet); break;
    }
}

/* Spans and reductions. */

/* Asks for spans from the current section on. */
static void claim_spans(Worker *worker, uint32_t spans)
{
    Message claim = {.kind = MESSAGE_CLAIM, .position = worker->position, .count = spans};
    mailbox_send_message(&worker->mailbox, RANK_FRONT, claim);
    for (worker->claiming = true; worker->claiming && !worker->stopping;)
        mailbox_wait(&worker->mailbox, STATE_IDLE);
}

static uint32_t next_chunk_size(Chunk last)
{
    uint32_t spans = (last.end - last.first) / 2;
    if (clock_seconds() - last.since > CHUNK_SECONDS)
        return (spans + 1) / 2;
    return spans < CHUNK_MOST ? 2 * spans : spans;
}

/* Waits for a reduction to help with, and returns its INVITE message. NULL if the job is over, or spans are vacant. */
static const Message *await_target(Worker *worker)
{
    while (!worker->stopping && !worker->called) {
        if (invitations_choose(&worker->invitations, (unsigned)worker->mailbox.world.rank))
            return &worker->invitations.target->message;
        mailbox_wait(&worker->mailbox, STATE_IDLE);
    }
    return NULL;
}

static SectionAction current_action(Worker *worker)
{
    if (worker->owning)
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
        output_end_section(worker);
    uint32_t section = worker->position.section + 1;
    worker->position = (Position){.section = section};

    worker_poll_if_due(worker);
    if (worker->owning && is_span(section) && section >= worker->chunk.end)
        claim_spans(worker, next_chunk_size(worker->chunk));
    if (is_owner(worker) && section == worker->chunk.first && worker->chunk.is_suspect && !worker->job->separately)
        output_place_suspect(worker);
    worker->section_start = clock_seconds();
    return current_action(worker);
}

/* Helps with the reduction here for as long as it is the target. Returns if the next target lies further on, and
 * abandons the pass if it lies behind or there is none. */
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
    tram_set_checkpoint_folder(tram, worker->job->checkpoint_folder);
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
                       .searched = output_searched,
                       .begin_path = output_begin_path,
                       .end_path = output_end_path,
                       .hand_in = output_hand_in,
                       .collect = output_collect,
                       .saving = output_saving};
    return run_files(worker, job->paths, job->path_count, hooks);
}

/* Runs the spans of the chunk, and claims more as it goes. */
static void run_owning_pass(Worker *worker)
{
    worker->owning = true;
    worker->searched = NO_SECTION;
    worker->paths_met = 0;
    bool succeeded = run_pass(worker);
    if (succeeded && is_span(worker->position.section))
        next_section(worker); /* a passage was left open */
    if (!succeeded) {
        output_fail_pass(worker);
    } else if (is_owner(worker)) {
        worker->last_section = worker->position.section;
        dealer_limit(worker->dealer, worker->last_section / 2);
        output_end_section(worker);
    }
    worker->owning = worker->first_pass = false;
}

static void fill_vacancies(Worker *worker)
{
    worker->called = false;
    worker->position = (Position){0};
    claim_spans(worker, 1);
    if (!worker->stopping && worker->chunk.first != NO_SECTION)
        run_owning_pass(worker);
}

static void run_helping_pass(Worker *worker)
{
    run_pass(worker);
    /* If the pass ended before the target, it met an error on the way, and so would another. Leave that target. */
    const Packet *target = worker->invitations.target;
    if (target && !worker->called && position_compare(target->message.position, worker->position) > 0)
        invitations_remove(&worker->invitations, target->message.position);
}

static void run_passes(Worker *worker)
{
    RankId rank = worker->mailbox.world.rank;
    worker->stopping = transport_is_cut_off(worker->mailbox.transport);
    worker->owning = worker->first_pass = starts_with_span(worker, rank);
    worker->called = !worker->first_pass;
    if (worker->first_pass) {
        worker->chunk = chunk_of(section_of_span(first_span_of(worker, rank)), 1);
        run_owning_pass(worker);
    }
    while (!worker->stopping) {
        if (worker->called)
            fill_vacancies(worker);
        else if (await_target(worker))
            run_helping_pass(worker);
    }
}

static bool run_together(Worker *worker, const TramHost *host)
{
    output_attach(worker);
    worker->tasks = tasks_new(&worker->mailbox, worker->job->scheduling);
    worker->files = (Files){.mailbox = &worker->mailbox, .host = host, .broadcast = !worker->job->separately};
    worker->transcript = (Transcript){.host = host,
                                      .head = worker->job->start.section,
                                      .searched = worker->job->start.searched,
                                      .reached = worker->job->reached};
    worker->last_section = NO_SECTION;
    if (is_front(worker))
        dealing_begin(worker);

    run_passes(worker);
    output_flush_if_due(worker, true);
    if (is_front(worker))
        mailbox_broadcast(&worker->mailbox, packet_new((Message){.kind = MESSAGE_STOP}, NULL, 0));
    double since = clock_seconds();
    transport_drain(worker->mailbox.transport);
    statistics_add_wait(worker->statistics, since, STATE_IDLE);
    if (is_front(worker))
        dealing_warn_of_deaths(worker);

    dealer_free(worker->dealer);
    queue_clear(&worker->suspects);
    invitations_clear(&worker->invitations);
    queue_clear(&worker->mailbox.own);
    queue_clear(&worker->outcomes);
    transcript_free(&worker->transcript);
    files_free(&worker->files);
    tasks_free(worker->tasks);
    return !worker->transcript.failed;
}

bool worker_run(Transport *transport, const TramHost *host, const Job *job, Statistics *statistics)
{
    Worker worker = {.job = job, .host = *host, .statistics = statistics, .owning = true, .first_pass = true};
    worker.mailbox = (Mailbox){.transport = transport,
                               .world = transport_world(transport),
                               .statistics = statistics,
                               .receive = receive,
                               .on_poll = on_poll,
                               .context = &worker};
    statistics_begin(statistics, job->timeline);
    bool succeeded = is_alone(&worker) ? run_pass(&worker) : run_together(&worker, host);
    statistics_end(statistics);
    return succeeded;
}
