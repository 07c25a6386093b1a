/* The host that a worker's engines see, when there are several ranks.
 *
 * Every rank reads all the text, so each produces the output of a module's warning or an echoed comment. A rank passes
 * on only the output of the sections that it owns, as packets to the front rank, where transcript.c puts them in order.
 */
#include "worker/state.h"

#include "tram/support/clock.h"
#include "worker/event.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each flush wakes mpirun, which takes longer than a short passage. A busy front rank leaves this long between two. */
#define FLUSH_SECONDS 5e-3

void output_flush_if_due(void *context, bool at_once)
{
    Worker *worker = context;
    const TramHost *host = worker->transcript.host;
    if (!worker->flush_owed || !host->flush || (!at_once && clock_seconds() < worker->last_flush + FLUSH_SECONDS))
        return;
    host->flush(host->context);
    worker->flush_owed = false;
    worker->last_flush = clock_seconds();
}

void output_record(Worker *worker, Packet *packet)
{
    assert(is_front(worker));
    uint32_t section = packet->message.position.section;
    if (is_span(section) && !packet->message.path && transcript_is_end(packet))
        dealer_finish(worker->dealer, section / 2);
    worker->flush_owed |= section <= worker->transcript.head;
    transcript_add(&worker->transcript, packet);
    dealing_find_searcher(worker);
    if (worker->transcript.failed || worker->transcript.head > worker->last_section)
        worker_stop(worker);
}

static void report(Worker *worker, Packet *packet)
{
    if (is_front(worker))
        output_record(worker, packet);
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
    packet->message.position.section = worker->searched == NO_SECTION ? 0 : worker->searched;
    packet->message.path = path;
    report(worker, packet);
}

/* Whether the transcript may choose this rank's answer to a `show path`. It takes the front rank's if nobody has
 * searched. */
static bool may_owe_paths(const Worker *worker)
{
    return worker->owning && (worker->searched != NO_SECTION || (worker->first_pass && is_front(worker)));
}

/* The section that an error at this point fails, or NO_SECTION.
 *
 * A rank may meet an error in a section that it does not own, such as a bad module between two spans. It then reads no
 * further, and the front rank would wait for ever for the next span that it was dealt. So that span fails. Usually the
 * section's owner meets the same error, and the transcript ends there, before this copy. */
static uint32_t section_to_fail(const Worker *worker)
{
    uint32_t section = worker->position.section;
    if (is_owner(worker))
        return section;
    uint32_t next_span = is_span(section) ? section + 2 : section + 1;
    if (!worker->owning || next_span >= worker->chunk.end)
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
    /* Other ranks may be waiting for a message from this one. Within a reduction the heartbeat polls, at a safe point.
     */
    if (!tasks_active(worker->tasks))
        worker_poll_if_due(worker);
}

static void flush_text(void *context)
{
    output_flush_if_due(context, false);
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
    uint32_t section = section_to_fail(worker);
    if (is_owner(worker) || (diagnostic->severity == TRAM_ERROR && section != NO_SECTION))
        report(worker, diagnostic_packet(section, diagnostic));
}

static void observe(void *context, const TramEvent *event)
{
    Worker *worker = context;
    if (event->kind != TRAM_EVENT_PULSE) {
        if (is_owner(worker))
            report(worker, event_packet(worker->position.section, event));
    } else if (!worker->stopping) {
        /* Every rank's pulse goes to the progress line. It names the rank, and counts that rank's earlier engines too.
         */
        TramEvent pulse = *event;
        pulse.origin = (size_t)worker->mailbox.world.rank;
        pulse.count += worker->statistics->rewrites;
        report(worker, event_packet(worker->position.section, &pulse));
    }
}

static char *read_file(void *context, const char *path, size_t *length)
{
    Worker *worker = context;
    /* The front rank sends everyone the first file unasked, since a thousand requests for it would hold it up. */
    bool comes_unasked = worker->has_saved || strcmp(path, worker->job->paths[0]) == 0;
    if (is_front(worker) || worker->job->separately || !comes_unasked)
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

static bool poll_host(void *context)
{
    const TramHost *host = ((Worker *)context)->transcript.host;
    return host->poll(host->context);
}

void output_searched(void *context)
{
    Worker *worker = context;
    if (!is_owner(worker))
        return;
    worker->searched = worker->position.section;
    report(worker, packet_new((Message){.kind = MESSAGE_SEARCHED, .position = worker->position}, NULL, 0));
}

bool output_begin_path(void *context)
{
    Worker *worker = context;
    if (!worker->owning)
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

void output_end_path(void *context, bool succeeded)
{
    Worker *worker = context;
    Message end = {.kind = succeeded ? MESSAGE_DONE : MESSAGE_FAILED};
    report_path_part(worker, worker->path_answered, packet_new(end, NULL, 0));
    worker->path_answered = 0;
}

void output_hand_in(void *context, const char *bytes, size_t length)
{
    Worker *worker = context;
    Message outcome = {.kind = MESSAGE_OUTCOME, .position = worker->position};
    if (!is_front(worker))
        mailbox_send(&worker->mailbox, RANK_FRONT, packet_new(outcome, bytes, length));
}

/* Sections are collected in order, so what is left of an earlier one came too late, and is dropped. */
static Packet *take_outcome(Worker *worker, size_t section)
{
    Packet *found = NULL;
    PacketQueue later = {0};
    for (Packet *packet; (packet = queue_pop(&worker->outcomes));) {
        if (packet->message.position.section > section)
            queue_push(&later, packet);
        else if (packet->message.position.section == section && !found)
            found = packet;
        else
            free(packet);
    }
    worker->outcomes = later;
    return found;
}

char *output_collect(void *context, size_t section, size_t *length)
{
    Worker *worker = context;
    uint32_t span = (uint32_t)section / 2;
    Packet *outcome;
    while (!(outcome = take_outcome(worker, section))) {
        if (worker->stopping)
            fault_raise(FAULT_CANCELLED);
        if (section < worker->transcript.head || dealer_next_vacancy(worker->dealer, span) == span)
            return NULL;
        mailbox_wait(&worker->mailbox, STATE_IDLE);
    }
    *length = outcome->length;
    return memmove(outcome, packet_bytes(outcome), *length);
}

void output_saving(void *context)
{
    Worker *worker = context;
    worker->has_saved = true;
}

/* Only the front rank comes here, or a rank that runs a file of `--separately`. */
static const char *save(void *context, const char *path, const char *bytes, size_t length)
{
    const TramHost *host = ((Worker *)context)->files.host;
    if (!is_front(context))
        return "with --separately, only a lone process can write files";
    return host->save(host->context, path, bytes, length);
}

static void send_suspect(void *context, const TramDiagnostic *diagnostic)
{
    Worker *worker = context;
    Packet *packet = diagnostic_packet(worker->position.section, diagnostic);
    packet->message.kind = MESSAGE_SUSPECT;
    mailbox_send(&worker->mailbox, RANK_FRONT, packet);
}

void output_place_suspect(Worker *worker)
{
    report_note(&(TramHost){.context = worker, .diagnose = send_suspect}, tram_place(worker->engine), "a suspect");
}

void output_end_section(Worker *worker)
{
    assert(is_owner(worker));
    report_end(worker, worker->position.section, true);
}

void output_fail_pass(Worker *worker)
{
    if (section_to_fail(worker) != NO_SECTION)
        report_end(worker, section_to_fail(worker), false);
    if (may_owe_paths(worker))
        report_path_part(worker, EVERY_LATER_PATH, packet_new((Message){.kind = MESSAGE_FAILED}, NULL, 0));
}

void output_attach(Worker *worker)
{
    worker->host.context = worker;
    worker->host.write = write_text;
    worker->host.flush = flush_text;
    worker->host.diagnose = diagnose;
    worker->host.read = read_file;
    worker->host.save = worker->host.save ? save : NULL;
    worker->host.observe = observe;
    worker->host.poll = worker->host.poll ? poll_host : NULL;
}
