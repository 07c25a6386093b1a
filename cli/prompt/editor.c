#include "cli/prompt/editor.h"

#include "cli/memory.h"
#include "cli/prompt/completion.h"
#include "cli/prompt/history.h"
#include "cli/terminal.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

/* A terminal that is asked to do so marks what is pasted, so that its tabs and line ends need not act as keys. */
#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"
#define PASTE_START "\033[200~"
#define PASTE_END L"\033[201~"

struct Editor {
    Tram *tram;
    EditLine *line;
    History *history; /* NULL unless a person is typing */
    const char *prompt;
    char *entry;
};

static Editor *editor_of(EditLine *line)
{
    Editor *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt_of(EditLine *line)
{
    return editor_of(line)->prompt;
}

static unsigned char complete(EditLine *line, int key)
{
    (void)key;
    const Editor *editor = editor_of(line);
    const LineInfo *typed = el_line(line);
    if (typed->buffer + strspn(typed->buffer, " \t") >= typed->cursor && *editor->entry)
        return el_insertstr(line, "  ") ? CC_ERROR : CC_REFRESH;

    char *text = formatted("%s%.*s", editor->entry, (int)(typed->cursor - typed->buffer), typed->buffer);
    Completion completion = completion_of(editor->tram, text);
    unsigned char outcome = completion.count ? CC_REFRESH : CC_ERROR;
    if (*completion.addition) {
        el_insertstr(line, completion.addition);
    } else if (completion.count) {
        completion_show(&completion);
        outcome = CC_REDISPLAY;
    }
    completion_free(&completion);
    free(text);
    return outcome;
}

static unsigned char paste(EditLine *line, int key)
{
    (void)key;
    wchar_t character, previous = 0;
    for (size_t matched = 0; PASTE_END[matched] && el_wgetc(line, &character) == 1; previous = character) {
        matched = character == PASTE_END[matched] ? matched + 1 : 0;
        if (!matched && !(previous == '\r' && character == '\n'))
            el_winsertstr(line, (wchar_t[]){character == '\r' ? '\n' : character, 0});
    }
    return CC_REFRESH;
}

static void bind_keys(EditLine *line)
{
    el_set(line, EL_EDITOR, "emacs");
    /* The narrow form of these two calls leaks its copies of the strings. */
    el_wset(line, EL_ADDFN, L"tram-complete", L"complete a command, module or operator", complete);
    el_wset(line, EL_ADDFN, L"tram-paste", L"insert what is being pasted", paste);
    el_set(line, EL_BIND, "^I", "tram-complete", NULL);
    el_set(line, EL_BIND, PASTE_START, "tram-paste", NULL);
    el_set(line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(line, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
    el_source(line, NULL);
}

Editor *editor_open(Tram *tram)
{
    /* Specifications are UTF-8 in any locale, and libedit drops what its locale cannot decode. */
    setlocale(LC_CTYPE, "C.UTF-8");
    Editor *editor = need(calloc(1, sizeof *editor));
    *editor = (Editor){tram, need(el_init("tram", stdin, stdout, stderr)), .entry = need(strdup(""))};
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, prompt_of);
    if (isatty(STDIN_FILENO)) {
        editor->history = history_open();
        el_set(editor->line, EL_HIST, history, editor->history);
        el_set(editor->line, EL_SIGNAL, 1);
    }
    bind_keys(editor->line);
    return editor;
}

void editor_close(Editor *editor)
{
    el_end(editor->line);
    if (editor->history)
        history_end(editor->history);
    free(editor->entry);
    free(editor);
}

void editor_begin_entry(Editor *editor)
{
    *editor->entry = '\0';
}

LineEnd editor_read_line(Editor *editor, const char *prompt)
{
    bool marks = editor->history && terminal_is_at(STDOUT_FILENO);
    editor->prompt = prompt;
    fputs(marks ? PASTE_MARKS_ON : "", stdout);
    int length;
    const char *line = el_gets(editor->line, &length);
    bool interrupted = length < 0 && errno == EINTR;
    fputs(marks ? PASTE_MARKS_OFF : "", stdout);
    fputs(!line && editor->history ? "\n" : "", stdout);
    terminal_flush();
    if (!line)
        return interrupted ? LINE_ABANDONED : LINE_LAST;

    /* Pasted text often ends with a line end of its own. */
    size_t size = strlen(line);
    if (size > 1 && line[size - 1] == '\n' && line[size - 2] == '\n')
        size--;
    char *longer = formatted("%s%.*s", editor->entry, (int)size, line);
    free(editor->entry);
    editor->entry = longer;
    return LINE_READ;
}

const char *editor_entry(const Editor *editor)
{
    return editor->entry;
}

void editor_remember_entry(Editor *editor)
{
    if (editor->history)
        history_add(editor->history, editor->entry);
}
