#include "worker/transcript.h"

#include "worker/event.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A diagnostic in a parcel. Its file, message and source line follow, each with a zero after it. */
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

Parcel *diagnostic_parcel(uint32_t section, const TramDiagnostic *diagnostic)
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
    Parcel *parcel = parcel_new((Message){.kind = MESSAGE_DIAGNOSTIC, .position.section = section}, NULL,
                                sizeof packed + packed.file_size + packed.message_size + packed.source_line_size);
    char *next = mempcpy(parcel_bytes(parcel), &packed, sizeof packed);
    next = pack_string(next, diagnostic->file, packed.file_size);
    next = pack_string(next, diagnostic->message, packed.message_size);
    pack_string(next, diagnostic->source_line, packed.source_line_size);
    return parcel;
}

static void show_diagnostic(const TramHost *host, Parcel *parcel)
{
    PackedDiagnostic packed;
    memcpy(&packed, parcel_bytes(parcel), sizeof packed);
    const char *file = parcel_bytes(parcel) + sizeof packed, *message = file + packed.file_size;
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
    host->diagnose(host->context, &diagnostic);
}

static void show_event(const TramHost *host, Parcel *parcel)
{
    TramEvent event = event_in(parcel);
    host->observe(host->context, &event);
}

static void show(Transcript *transcript, Parcel *parcel)
{
    const TramHost *host = transcript->host;
    switch (parcel->message.kind) {
    case MESSAGE_TEXT: host->write(host->context, parcel_bytes(parcel), parcel->length); break;
    case MESSAGE_DIAGNOSTIC: show_diagnostic(host, parcel); break;
    case MESSAGE_EVENT: show_event(host, parcel); break;
    case MESSAGE_SEARCHED: transcript->searcher = parcel->message.from; break;
    case MESSAGE_PATH: transcript->path = (uint32_t)parcel->message.count; break;
    case MESSAGE_DONE:
        if (transcript->path)
            transcript->path = 0;
        else
            transcript->head++;
        break;
    default:
        assert(parcel->message.kind == MESSAGE_FAILED);
        transcript->failed = true;
        break;
    }
    free(parcel);
}

static ParcelQueue *queue_at(ParcelQueues *all, size_t index)
{
    if (index >= all->capacity) {
        size_t capacity = 2 * index + 16;
        all->queues = resize(all->queues, capacity, sizeof *all->queues);
        while (all->capacity < capacity)
            all->queues[all->capacity++] = (ParcelQueue){0};
    }
    return &all->queues[index];
}

/* NULL if it has not arrived. */
static Parcel *next_to_show(Transcript *transcript)
{
    if (!transcript->path)
        return queue_pop(queue_at(&transcript->sections, transcript->head));
    ParcelQueue *answers = queue_at(&transcript->path_answers, (size_t)transcript->searcher);
    while (answers->first && answers->first->message.path < transcript->path)
        free(queue_pop(answers));
    return queue_pop(answers);
}

void transcript_add(Transcript *transcript, Parcel *parcel)
{
    const Message *message = &parcel->message;
    if (message->kind == MESSAGE_EVENT && event_is_urgent(event_in(parcel).kind))
        show(transcript, parcel);
    else if (message->path)
        queue_push(queue_at(&transcript->path_answers, (size_t)message->from), parcel);
    else
        queue_push(queue_at(&transcript->sections, message->position.section), parcel);

    while (!transcript->failed && (parcel = next_to_show(transcript)))
        show(transcript, parcel);
}

static void free_queues(ParcelQueues *all)
{
    for (size_t i = 0; i < all->capacity; i++)
        queue_clear(&all->queues[i]);
    free(all->queues);
}

void transcript_free(Transcript *transcript)
{
    free_queues(&transcript->sections);
    free_queues(&transcript->path_answers);
}
