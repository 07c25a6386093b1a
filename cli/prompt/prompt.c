#include "cli/prompt/prompt.h"

#include "cli/ending.h"
#include "cli/memory.h"
#include "cli/prompt/editor.h"
#include "cli/prompt/help.h"
#include "cli/report/report.h"
#include "tram/dialogue.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TITLE_SHOWN = 40 };

static void pause_output(void)
{
    terminal_show_status(NULL);
    terminal_finish_line();
    terminal_flush();
    ending_forget_interrupt();
}

/* Lines up to the end of a command. NULL at the end of input. */
static const char *read_entry(Tram *tram, Editor *editor)
{
    const char *title = dialogue_title(tram) ? dialogue_title(tram) : "tram";
    char prompt[TITLE_SHOWN + sizeof "> "];
    snprintf(prompt, sizeof prompt, "%.*s> ", terminal_fitting(title, TITLE_SHOWN), title);
    editor_begin_entry(editor);
    for (;;) {
        LineEnd end = editor_read_line(editor, *editor_entry(editor) ? "... " : prompt);
        ending_forget_interrupt();
        if (ending_stopping() || (end == LINE_LAST && !*editor_entry(editor)))
            return NULL;
        if (end == LINE_ABANDONED)
            return "";
        if (end == LINE_LAST || !dialogue_awaits_more(tram, PROMPT_PATH, editor_entry(editor)))
            return editor_entry(editor);
    }
}

/* Returns whether to go on. */
static bool obey(Tram *tram, const char *entry)
{
    char first[32] = "", second[32] = "";
    sscanf(entry, "%31s %31s", first, second);
    if (strcmp(first, "exit") == 0)
        return false;
    if (strcmp(first, "help") == 0 || strcmp(first, "?") == 0) {
        help_show(*second && strcmp(second, ".") != 0 ? second : NULL);
        return true;
    }
    progress_restart();
    tram_run_text(tram, PROMPT_PATH, entry, strlen(entry));
    return !dialogue_has_ended(tram);
}

/* The prompt speaks the language of the last file, unless it has been told another. */
static const char *language_for(const TramHost *host, const Job *job)
{
    const char *last = job->path_count ? dialogue_language_of(job->paths[job->path_count - 1]) : NULL;
    return !host->language && last && dialogue_has_commands(last) ? last : host->language;
}

void prompt_run(const TramHost *host, const Job *job)
{
    TramHost own = *host;
    own.language = language_for(host, job);
    Tram *tram = need(tram_new(&own));
    ending_survive_interrupts();
    if (!host->quiet && isatty(STDIN_FILENO))
        terminal_write_line("tram " TRAM_VERSION ". Type 'help' for the commands, and 'quit' or Ctrl-D to leave.");
    for (size_t i = 0; i < job->path_count && tram_run_file(tram, job->paths[i]);)
        i++;

    Editor *editor = editor_open(tram);
    for (bool going = true; going;) {
        pause_output();
        const char *entry = ending_stopping() ? NULL : read_entry(tram, editor);
        editor_remember_entry(editor);
        going = entry && obey(tram, entry);
    }
    pause_output();
    editor_close(editor);
    tram_free(tram);
}
