/* Spans: the parts of a text that only one engine of several has to run.
 *
 * A span is a passage, or a reduction outside one. Nothing after it depends on its reductions, or on what it declares
 * for its passage, so another engine can leave those out. All else is run by every engine, wherever it stands. The
 * spans cut the text into sections, which have the same numbers in every engine:
 *
 *     mod! M { ... }                                    section 0
 *     open M . eq a = b . red f(a) . close              section 1, a span
 *     select M .                                        section 2
 *     red f(b) .                                        section 3, a span
 *
 * At each boundary the engine asks its SpanHooks what to do with the next section. worker/worker.c answers.
 *
 * `show path` does depend on an earlier span: the one with the latest search, which no engine can tell from the text.
 * So each engine that has made a search answers it from its own latest, and worker/transcript.c keeps the right answer.
 *
 * A CITP proof outlasts its passage: it may be shown, or its lemmas exported. So once a text has a `:goal`, every
 * engine keeps the declarations of each passage and runs the proof, and only the reductions are still shared out.
 */
#include "tram/command/span.h"

#include "tram/command/citp/citp.h"
#include "tram/command/command.h"
#include "tram/command/engine.h"
#include "tram/command/meter.h"
#include "tram/command/session.h"
#include "tram/command/show.h"

#include <stdlib.h>

void tram_set_span_hooks(Tram *tram, SpanHooks hooks)
{
    tram->spans->hooks = hooks;
}

static bool has_spans(const Tram *tram)
{
    return tram->spans->hooks.next_section;
}

void spans_notice_search(Tram *tram)
{
    if (has_spans(tram))
        tram->spans->hooks.searched(tram->spans->hooks.context);
}

void spans_notice_source(Tram *tram, const Source *source)
{
    if (has_spans(tram))
        tram->spans->has_proofs |= memmem(source->text, source->length, ":goal", strlen(":goal")) != NULL;
}

static void next_section(Tram *tram)
{
    /* The passage read a file with the first `:goal`, and some engines have left that proof out. */
    if (tram->spans->inside && !tram->spans->is_kept)
        citp_forget(tram);
    text_flush(&tram->transcript);
    tram->spans->inside = !tram->spans->inside;
    tram->spans->section++;
    tram->spans->is_kept = tram->spans->has_proofs;
    tram->spans->hooks.action = tram->spans->hooks.next_section(tram->spans->hooks.context);
}

size_t spans_begin(Tram *tram)
{
    if (has_spans(tram))
        next_section(tram);
    return tram->spans->section;
}

void spans_end(Tram *tram)
{
    if (has_spans(tram))
        next_section(tram);
}

void spans_hand_in(Tram *tram, Text outcome)
{
    if (has_spans(tram))
        tram->spans->hooks.hand_in(tram->spans->hooks.context, outcome.bytes, outcome.length);
}

typedef struct {
    char *bytes; /* from malloc */
    size_t length;
    Text copy;
} Collected;

static void copy_collected(void *argument)
{
    Collected *collected = argument;
    text_append(&collected->copy, collected->bytes, collected->length);
}

Text spans_collect(Tram *tram, size_t span)
{
    Collected collected = {0};
    if (has_spans(tram))
        collected.bytes = tram->spans->hooks.collect(tram->spans->hooks.context, span, &collected.length);
    Fault fault = collected.bytes ? fault_catch(copy_collected, &collected) : FAULT_NONE;
    free(collected.bytes);
    if (fault)
        fault_raise(fault);
    return collected.copy;
}

void spans_notice_save(Tram *tram)
{
    if (has_spans(tram))
        tram->spans->hooks.saving(tram->spans->hooks.context);
}

/* Whether what is declared now will be forgotten. */
static bool is_passing(const Tram *tram)
{
    return tram->session->passage.open && !tram->session->passage.lasting;
}

bool spans_skip_passage(const Tram *tram)
{
    return tram->spans->hooks.action == SECTION_SKIP && is_passing(tram) && !tram->spans->is_kept;
}

static bool is_in_audience(const Tram *tram, Audience audience)
{
    switch (audience) {
    case AUDIENCE_PASSAGE: return !spans_skip_passage(tram);
    case AUDIENCE_PARTICIPANTS: return tram->spans->hooks.action != SECTION_SKIP;
    case AUDIENCE_OWNER: return tram->spans->hooks.action == SECTION_RUN;
    default: return true;
    }
}

/* Whether what the command leaves in `$$term` may outlast the span. */
static bool leaves_result(const Tram *tram, const Command *command)
{
    if (!command->keyword.place.source->language->terms.has_last_result)
        return false;
    if (!is_passing(tram) || tram->spans->is_kept)
        return true;
    return command->subject && !names_passage(tram, command->subject);
}

static bool run_or_leave_out(Tram *tram, const Command *command)
{
    const CommandInfo *info = command_info(command);
    if (is_in_audience(tram, info->audience))
        return run_command(tram, command);
    return !info->remember || !leaves_result(tram, command) || info->remember(tram, command);
}

typedef struct {
    Tram *tram;
    const Command *command;
    bool succeeded;
} PathAnswer;

static void write_path_answer(void *argument)
{
    PathAnswer *answer = argument;
    answer->succeeded = run_command(answer->tram, answer->command);
}

/* This engine's answer may not be the one that counts, so it goes on even after an error or a fault. */
static void answer_show_path(Tram *tram, const Command *command)
{
    const SpanHooks *hooks = &tram->spans->hooks;
    text_flush(&tram->transcript);
    if (!hooks->begin_path(hooks->context))
        return;
    PathAnswer answer = {tram, command, .succeeded = false};
    Fault fault = fault_catch(write_path_answer, &answer);
    meter_stop(tram);
    text_flush(&tram->transcript);
    if (fault)
        meter_report(tram, fault);
    hooks->end_path(hooks->context, answer.succeeded);
}

bool run_command_in_section(Tram *tram, const Command *command)
{
    bool begins_span = command_info(command)->begins_span && !command->lasting;
    /* Two leaders that each need all the ranks would wait for each other. So from the first such element on, the
     * elements take turns in one span. */
    bool was_held = tram->spans->is_held;
    if (begins_span)
        tram->spans->is_held = command->needs_all_ranks || (was_held && command->element);
    if (was_held && !tram->spans->is_held && tram->spans->inside && !is_passing(tram))
        next_section(tram);
    if (begins_span && has_spans(tram) && !tram->spans->inside)
        next_section(tram);
    if (has_spans(tram) && is_show_path(command))
        answer_show_path(tram, command);
    else if (!run_or_leave_out(tram, command))
        return false;
    if (tram->spans->inside && !is_passing(tram) && !tram->spans->is_held)
        next_section(tram);
    return true;
}
