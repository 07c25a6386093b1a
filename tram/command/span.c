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
 */
#include "tram/command/state.h"

void tram_set_span_hooks(Tram *tram, SpanHooks hooks)
{
    tram->span_hooks = hooks;
}

static bool has_spans(const Tram *tram)
{
    return tram->span_hooks.next_section;
}

void spans_notice_search(Tram *tram)
{
    if (has_spans(tram))
        tram->span_hooks.searched(tram->span_hooks.context);
}

static void next_section(Tram *tram)
{
    text_flush(&tram->transcript);
    tram->spans.inside = !tram->spans.inside;
    tram->span_hooks.action = tram->span_hooks.next_section(tram->span_hooks.context);
}

static bool is_reduction(CommandKind kind)
{
    return kind == COMMAND_REDUCE || kind == COMMAND_EXECUTE || kind == COMMAND_REDUCE_BEHAVIOURALLY;
}

/* Whether what is declared now will be forgotten. */
static bool is_passing(const Tram *tram)
{
    return tram->passage.open && !tram->passage.lasting;
}

bool spans_skip_passage(const Tram *tram)
{
    return tram->span_hooks.action == SECTION_SKIP && is_passing(tram);
}

static bool is_left_out(const Tram *tram, CommandKind kind)
{
    if (kind == COMMAND_SHOW || kind == COMMAND_WHY || kind == COMMAND_START || kind == COMMAND_APPLY)
        return tram->span_hooks.action != SECTION_RUN;
    if (kind == COMMAND_DECLARE)
        return spans_skip_passage(tram);
    return tram->span_hooks.action == SECTION_SKIP && is_reduction(kind);
}

/* Whether what the command leaves in `$$term` may outlast the span. */
static bool leaves_result(const Tram *tram, const Command *command)
{
    if (!command->keyword.place.source->language->terms.has_last_result)
        return false;
    if (!is_passing(tram))
        return true;
    return command->subject && !names_passage(tram, command->subject);
}

static bool run_or_leave_out(Tram *tram, const Command *command)
{
    bool parses = command->kind == COMMAND_PARSE;
    if (parses && tram->span_hooks.action == SECTION_SKIP && !leaves_result(tram, command))
        return true;
    if (!is_left_out(tram, command->kind))
        return run_command(tram, command);
    return !is_reduction(command->kind) || !leaves_result(tram, command) || note_reduction(tram, command);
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
    const SpanHooks *hooks = &tram->span_hooks;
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
    bool begins_span = (command->kind == COMMAND_OPEN && !command->lasting) || is_reduction(command->kind);
    if (begins_span && has_spans(tram) && !tram->spans.inside)
        next_section(tram);
    if (has_spans(tram) && is_show_path(command))
        answer_show_path(tram, command);
    else if (!run_or_leave_out(tram, command))
        return false;
    if (tram->spans.inside && !is_passing(tram))
        next_section(tram);
    return true;
}
