#include "worker/transcript.h"

#include "worker/event.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A diagnostic in a packet. Its file, message and source line follow, each with a zero after it. */
typedef struct {
    TramSeverity severity;
    TramStatus status;
    unsigned line, column;
    size_t file_size, message_size, source_line_size; /* counting the zero; 0 for NULL */
} PackedDiagnostic;

static char *pack_string(char *next, const char *string, size_t size)
{
    if (size) {
        memcpy(next, string, size - 1);
        next[size - 1] = '\0';
    }
    return next + size;
}

Packet *diagnostic_packet(uint32_t section, const TramDiagnostic *diagnostic)
{
    PackedDiagnostic packed = {
        .severity = diagnostic->severity,
        .status = diagnostic->status,
        .line = diagnostic->line,
        .column = diagnostic->column,
        .file_size = diagnostic->file ? strlen(diagnostic->file) + 1 : 0,
        .message_size = strlen(diagnostic->message) + 1,
        .source_line_size = diagnostic->source_line ? diagnostic->source_line_length + 1 : 0,
    };
    Packet *packet = packet_new((Message){.kind = MESSAGE_DIAGNOSTIC, .position.section = section}, NULL,
                                sizeof packed + packed.file_size + packed.message_size + packed.source_line_size);
    char *next = mempcpy(packet_bytes(packet), &packed, sizeof packed);
    next = pack_string(next, diagnostic->file, packed.file_size);
    next = pack_string(next, diagnostic->message, packed.message_size);
    pack_string(next, diagnostic->source_line, packed.source_line_size);
    return packet;
}

TramDiagnostic diagnostic_in(Packet *packet)
{
    PackedDiagnostic packed;
    memcpy(&packed, packet_bytes(packet), sizeof packed);
    const char *file = packet_bytes(packet) + sizeof packed, *message = file + packed.file_size;
    TramDiagnostic diagnostic = {.severity = packed.severity,
                                 .status = packed.status,
                                 .file = packed.file_size ? file : NULL,
                                 .line = packed.line,
                                 .column = packed.column,
                                 .message = message};
    if (packed.source_line_size) {
        diagnostic.source_line = message + packed.message_size;
        diagnostic.source_line_length = packed.source_line_size - 1;
    }
    return diagnostic;
}

static void show_diagnostic(const TramHost *host, Packet *packet)
{
    TramDiagnostic diagnostic = diagnostic_in(packet);
    host->diagnose(host->context, &diagnostic);
}

static void show_event(const TramHost *host, Packet *packet)
{
    TramEvent event = event_in(packet);
    host->observe(host->context, &event);
}

static void end_section(Transcript *transcript)
{
    transcript->head++;
    transcript->paths_shown = transcript->paths_met = 0;
    replay_clear(&transcript->replay);
    if (transcript->reached)
        transcript->reached(transcript->host->context, (Milestone){transcript->head, transcript->searched});
}

static void show(Transcript *transcript, Packet *packet)
{
    const TramHost *host = transcript->host;
    switch (packet->message.kind) {
    case MESSAGE_TEXT: host->write(host->context, packet_bytes(packet), packet->length); break;
    case MESSAGE_DIAGNOSTIC: show_diagnostic(host, packet); break;
    case MESSAGE_EVENT: show_event(host, packet); break;
    case MESSAGE_SEARCHED: transcript->searched = transcript->head; break;
    case MESSAGE_PATH: transcript->path = (uint32_t)packet->message.count; break;
    case MESSAGE_DONE:
        if (transcript->path)
            transcript->path = 0;
        else
            end_section(transcript);
        break;
    default:
        assert(packet->message.kind == MESSAGE_FAILED);
        transcript->failed = true;
        break;
    }
    free(packet);
}

/* Sections that are run again. */

/* Cuts off what has been shown of a packet of the head, and returns whether anything is left. */
static bool keep_new(Transcript *transcript, Packet *packet)
{
    char *bytes = packet_bytes(packet);
    switch (packet->message.kind) {
    case MESSAGE_TEXT: {
        size_t old = replay_text(&transcript->replay, bytes, packet->length);
        packet->length -= old;
        memmove(bytes, bytes + old, packet->length);
        return packet->length;
    }
    case MESSAGE_DIAGNOSTIC: return replay_diagnostic(&transcript->replay, bytes, packet->length);
    case MESSAGE_EVENT: return replay_event(&transcript->replay, event_in(packet).kind);
    case MESSAGE_PATH:
        if (++transcript->paths_met <= transcript->paths_shown)
            return false;
        transcript->paths_shown++;
        return true;
    default: return true;
    }
}

/* A section that is done may be run again for the sake of its search. Only a failure is news then. */
static void show_if_failure(Transcript *transcript, Packet *packet)
{
    MessageKind kind = packet->message.kind;
    bool fails = kind == MESSAGE_FAILED || (kind == MESSAGE_DIAGNOSTIC && diagnostic_in(packet).severity == TRAM_ERROR);
    if (fails && !transcript->failed)
        show(transcript, packet);
    else
        free(packet);
}

/* The queues. */

static PacketQueue *queue_at(PacketQueues *all, size_t index)
{
    if (index >= all->capacity) {
        size_t capacity = 2 * index + 16;
        all->queues = resize(all->queues, capacity, sizeof *all->queues);
        while (all->capacity < capacity)
            all->queues[all->capacity++] = (PacketQueue){0};
    }
    return &all->queues[index];
}

/* NULL if it has not arrived. */
static Packet *next_to_show(Transcript *transcript)
{
    if (!transcript->path)
        return queue_pop(queue_at(&transcript->sections, transcript->head));
    PacketQueue *answers = queue_at(&transcript->path_answers, transcript->searched);
    while (answers->first && answers->first->message.path < transcript->path)
        free(queue_pop(answers));
    /* An answer is shown only once it is whole, so the loss of its sender cannot cut it in two. */
    bool is_whole = answers->first &&
                    (transcript_is_end(answers->last) || answers->last->message.path > answers->first->message.path);
    return is_whole ? queue_pop(answers) : NULL;
}

void transcript_add(Transcript *transcript, Packet *packet)
{
    const Message *message = &packet->message;
    if (message->kind == MESSAGE_EVENT && event_is_urgent(event_in(packet).kind))
        show(transcript, packet);
    else if (message->path)
        queue_push(queue_at(&transcript->path_answers, message->position.section), packet);
    else if (message->position.section < transcript->head)
        show_if_failure(transcript, packet);
    else
        queue_push(queue_at(&transcript->sections, message->position.section), packet);

    while (!transcript->failed && (packet = next_to_show(transcript))) {
        if (transcript->path || keep_new(transcript, packet))
            show(transcript, packet);
        else
            free(packet);
    }
}

void transcript_redo(Transcript *transcript, uint32_t section)
{
    queue_clear(queue_at(&transcript->sections, section));
    if (section != transcript->head)
        return;
    replay_rewind(&transcript->replay);
    transcript->paths_met = 0;
}

void transcript_lose(Transcript *transcript, RankId rank)
{
    for (size_t i = 0; i < transcript->path_answers.capacity; i++) {
        PacketQueue *answers = &transcript->path_answers.queues[i];
        if (answers->first && answers->last->message.from == rank && !transcript_is_end(answers->last))
            queue_clear(answers);
    }
}

static void free_queues(PacketQueues *all)
{
    for (size_t i = 0; i < all->capacity; i++)
        queue_clear(&all->queues[i]);
    free(all->queues);
}

void transcript_free(Transcript *transcript)
{
    replay_clear(&transcript->replay);
    free_queues(&transcript->sections);
    free_queues(&transcript->path_answers);
}
