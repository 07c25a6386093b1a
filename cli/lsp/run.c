/* What a lens does: runs one passage or reduction, and words the outcome. */
#include "cli/json_text.h"
#include "cli/lsp/question.h"
#include "cli/memory.h"
#include "cli/unicode.h"

#include <stdlib.h>
#include <string.h>

enum { TRANSCRIPT_BYTES_MOST = 1 << 20, TITLE_BYTES_MOST = 120 };

typedef struct {
    Buffer transcript, title;
    bool failed;
    /* The first errors before the run: outside all passages, and in the latest passage that had one. */
    char *outer_error, *passage_error;
    size_t passage;
} Outcome;

/* Writes as much as the limit leaves room for, in whole characters. */
static void add_within(Buffer *buffer, size_t limit, const char *text, size_t length)
{
    size_t used = (size_t)ftell(buffer->stream), room = used < limit ? limit - used : 0;
    while (room && room < length && continues_character(text[room]))
        room++;
    fwrite(text, 1, length < room ? length : room, buffer->stream);
    if (length > room && used <= limit)
        fputs("...", buffer->stream);
}

static void add_to_title(Outcome *outcome, const char *text)
{
    if (ftell(outcome->title.stream))
        add_within(&outcome->title, TITLE_BYTES_MOST, ", ", strlen(", "));
    add_within(&outcome->title, TITLE_BYTES_MOST, text, strlen(text));
}

static void take_text(void *context, const char *text, size_t length)
{
    const Question *question = context;
    if (question->analysis.running)
        add_within(&((Outcome *)question->state)->transcript, TRANSCRIPT_BYTES_MOST, text, length);
}

static void take_result(void *context, const TramEvent *event)
{
    char *result = formatted("%s : %s", event->term, event->sort);
    add_to_title(((Question *)context)->state, result);
    free(result);
}

static void note_earlier_error(Outcome *outcome, size_t passage, const TramDiagnostic *error)
{
    char **first = passage ? &outcome->passage_error : &outcome->outer_error;
    if (*first && (!passage || passage == outcome->passage))
        return;
    free(*first);
    *first = formatted("%s:%u: %s", error->line ? basename(error->file) : "", error->line, error->message);
    outcome->passage = passage ? passage : outcome->passage;
}

static void take_diagnostic(void *context, const TramDiagnostic *diagnostic)
{
    static const char *const severities[] = {[TRAM_ERROR] = "error", [TRAM_WARNING] = "warning", [TRAM_NOTE] = "note"};
    const Question *question = context;
    Outcome *outcome = question->state;
    bool is_error = diagnostic->severity == TRAM_ERROR;
    if (question->analysis.running)
        fprintf(outcome->transcript.stream, "%s: %s\n", severities[diagnostic->severity], diagnostic->message);
    if (is_error && question->analysis.running) {
        outcome->failed = true;
        add_to_title(outcome, diagnostic->message);
    } else if (is_error) {
        note_earlier_error(outcome, question->analysis.passage, diagnostic);
    }
}

json_t *answer_run(Question *question)
{
    Outcome outcome = {0};
    FILE *transcript = buffer_open(&outcome.transcript), *title = buffer_open(&outcome.title);
    question->state = &outcome;
    TramHost callbacks = {
        .write = take_text, .diagnose = take_diagnostic, .events = TRAM_EVENT_RESULT, .observe = take_result};
    Analysis *analysis = question_analyse(question, question->document, callbacks);
    bool ran = editing_run(analysis, question->offset);
    question->state = NULL;

    /* A check leaves a wrong declaration out, and what runs after it may then have another result. */
    const char *earlier = outcome.outer_error;
    if (!earlier && outcome.passage == analysis->passage)
        earlier = outcome.passage_error;
    if (!ftell(title))
        fputs(ran ? "No result" : "Not run", title);
    if (!ftell(transcript))
        fputs(ran ? "This has no result.\n" : "This could not be run.\n", transcript);
    if (earlier) {
        fputs(" (after an error)", title);
        fprintf(transcript, "An earlier error may have changed this: %s\n", earlier);
    }
    const char *text = buffer_close(&outcome.transcript, true);
    return json_pack("{so so sb}", "transcript", json_bytes(text, outcome.transcript.length), "title",
                     json_text(buffer_close(&outcome.title, true)), "failed", outcome.failed || !ran);
}
