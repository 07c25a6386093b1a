/* Spans: the parts of a text that only one engine of several has to run.
 *
 * A span is a passage, or a reduction outside one. Nothing after it depends on
 * its reductions, or on what it declares for its passage, so another engine can
 * leave those out. All else is run by every engine, wherever it stands. */
#include "tram/command/state.h"

#include <ctype.h>

void tram_set_span_hooks(Tram *tram, SpanHooks hooks)
{
    tram->span_hooks = hooks;
}

static bool ends_with(const char *start, const char *end, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(end - start) >= length && memcmp(end - length, word, length) == 0;
}

static bool may_show_path(const Source *source)
{
    const char *text = source->text;
    for (const char *path = strstr(text, "path"); path; path = strstr(path + 1, "path")) {
        const char *end = path;
        while (end > text && isblank((unsigned char)end[-1]))
            end--;
        if (end < path && (ends_with(text, end, "show") || ends_with(text, end, "sh") ||
                           ends_with(text, end, "describe") || ends_with(text, end, "desc")))
            return true;
    }
    return false;
}

/* Only the engine that made a search can show its path, and any reduction may search. */
void spans_notice_source(Tram *tram, const Source *source)
{
    if (tram->span_hooks.next_section && may_show_path(source))
        tram->spans.ended = true;
}

static void next_section(Tram *tram)
{
    text_flush(&tram->transcript);
    tram->spans.inside = !tram->spans.inside;
    tram->spans.search_elsewhere = true;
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
    return tram->span_hooks.action == SECTION_SKIP && (is_reduction(kind) || kind == COMMAND_PARSE);
}

bool run_command_in_section(Tram *tram, const Command *command)
{
    bool begins_span = (command->kind == COMMAND_OPEN && !command->lasting) || is_reduction(command->kind);
    if (begins_span && tram->span_hooks.next_section && !tram->spans.inside && !tram->spans.ended)
        next_section(tram);
    if (!is_left_out(tram, command->kind) && !run_command(tram, command))
        return false;
    if (tram->spans.inside && !is_passing(tram))
        next_section(tram);
    return true;
}
