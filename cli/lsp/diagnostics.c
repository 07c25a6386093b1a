/* A document's errors and warnings. An error in a file that it reads is shown at the command that reads that. */
#include "cli/json_text.h"
#include "cli/lsp/question.h"
#include "cli/memory.h"
#include "cli/unicode.h"

#include <stdlib.h>
#include <string.h>

enum { DIAGNOSTICS_MOST = 1000 };

typedef struct {
    json_t *latest; /* to which the notes belong; NULL if it was left out */
    json_t *seen;   /* a module that is built again reports the same again */
} Report;

/* An editor shows little or nothing of an empty range, so one takes in the character before it, or else that after. */
static json_t *visible_range(Document *document, size_t offset, size_t end)
{
    const char *text = document->text;
    if (offset == end && end < document->length && (unsigned char)text[end] > ' ') {
        do
            end++;
        while (continues_character(text[end]));
    } else if (offset == end) {
        while (end && (unsigned char)text[end - 1] <= ' ')
            end--;
        offset = end ? end - 1 : 0;
        while (offset && continues_character(text[offset]))
            offset--;
    }
    return document_range(document, offset, end);
}

/* Nowhere if it has no place, or one in a standard module, which is no file. */
static Place place_of(const Question *question, const TramDiagnostic *diagnostic)
{
    Place place = *question->analysis.reported;
    return diagnostic->line && place.source && place.source->path == diagnostic->file ? place : (Place){0};
}

static void relate(Question *question, json_t *entry, const TramDiagnostic *diagnostic)
{
    Place place = place_of(question, diagnostic);
    json_t *location = place.source ? question_location(question, diagnostic->file, place.offset, place.end) : NULL;
    if (!location)
        return;
    if (!json_object_get(entry, "relatedInformation"))
        json_object_set_new(entry, "relatedInformation", json_array());
    json_array_append_new(json_object_get(entry, "relatedInformation"),
                          json_pack("{so so}", "location", location, "message", json_text(diagnostic->message)));
}

json_t *diagnostic_entry(json_t *range, TramSeverity severity, const char *message)
{
    enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };
    return json_pack("{so si ss so}", "range", range, "severity",
                     severity == TRAM_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING, "source", "tram", "message",
                     json_text(message));
}

static void set_message(json_t *entry, char *message)
{
    json_object_set_new(entry, "message", json_text(message));
    free(message);
}

/* Few editors show related information, so a note is a line of the message too. */
static void add_note(Question *question, json_t *entry, const TramDiagnostic *note)
{
    set_message(entry, formatted("%s\nnote: %s", json_string_value(json_object_get(entry, "message")), note->message));
    relate(question, entry, note);
}

static bool is_new(Report *report, const TramDiagnostic *diagnostic)
{
    char *key = formatted("%s:%u:%u:%s", diagnostic->line ? diagnostic->file : "", diagnostic->line, diagnostic->column,
                          diagnostic->message);
    bool known = json_object_get(report->seen, key);
    json_object_set_new_nocheck(report->seen, key, json_true());
    free(key);
    return !known;
}

static void take_diagnostic(void *context, const TramDiagnostic *diagnostic)
{
    Question *question = context;
    Report *report = question->state;
    if (diagnostic->severity == TRAM_NOTE) {
        if (report->latest)
            add_note(question, report->latest, diagnostic);
        return;
    }
    bool is_error = diagnostic->severity == TRAM_ERROR;
    bool elsewhere = diagnostic->line && strcmp(diagnostic->file, question->document->path) != 0;
    report->latest = NULL;
    if ((elsewhere && !is_error) || json_array_size(question->answer) == DIAGNOSTICS_MOST ||
        !is_new(report, diagnostic))
        return;

    const Analysis *analysis = &question->analysis;
    json_t *range = diagnostic->line && !elsewhere
                        ? visible_range(question->document, analysis->reported->offset, analysis->reported->end)
                        : visible_range(question->document, analysis->command, analysis->command_end);
    report->latest = diagnostic_entry(range, diagnostic->severity, diagnostic->message);
    json_array_append_new(question->answer, report->latest);
    if (elsewhere) {
        set_message(report->latest,
                    formatted("%s:%u: %s", basename(diagnostic->file), diagnostic->line, diagnostic->message));
        relate(question, report->latest, diagnostic);
    }
}

static bool has_enough(void *context)
{
    return json_array_size(((Question *)context)->answer) == DIAGNOSTICS_MOST;
}

json_t *answer_diagnostics(Question *question)
{
    Report report = {.seen = json_object()};
    question->state = &report;
    question->answer = json_array();
    editing_check(
        question_analyse(question, question->document, (TramHost){.diagnose = take_diagnostic, .poll = has_enough}));
    question->state = NULL;
    return json_pack("{so sO}", "diagnostics", question->answer, "reads", question->reads);
}
