#include "cli/prompt/completion.h"

#include "cli/memory.h"
#include "cli/prompt/help.h"
#include "cli/prompt/prompt.h"
#include "cli/terminal.h"
#include "tram/dialogue.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BLANKS " \t\n"
#define DECLARATIONS "op ops pred var vars eq ceq trans ctrans let protecting extending including using"
#define BEFORE_MODULES "open openr select in pr protecting ex extending inc including us using from to :: describe"

enum { NAMES_SHOWN = 200, USUAL_WIDTH = 80 };

typedef struct {
    const char *start;
    size_t length;
} Stretch;

static void take(void *context, const char *name)
{
    Completion *completion = context;
    if (strncmp(name, completion->word, strlen(completion->word)) != 0)
        return;
    completion->names = need(reallocarray(completion->names, completion->count + 1, sizeof(char *)));
    completion->names[completion->count++] = need(strdup(name));
}

static void take_each(Completion *completion, const char *list)
{
    char *copy = need(strdup(list));
    for (char *rest = copy; rest;)
        take(completion, strsep(&rest, " "));
    free(copy);
}

static void take_files(Completion *completion)
{
    glob_t found;
    char *pattern = formatted("%s*", completion->word);
    if (glob(pattern, GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            take(completion, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

static bool is_among(Stretch word, const char *list)
{
    for (; *list; list += strspn(list, " ")) {
        size_t length = strcspn(list, " ");
        if (length == word.length && memcmp(list, word.start, length) == 0)
            return true;
        list += length;
    }
    return false;
}

static Stretch word_ending_at(const char *start, const char *end)
{
    const char *first = end;
    while (first > start && !strchr(BLANKS "(),[]{}", first[-1]))
        first--;
    return (Stretch){first, (size_t)(end - first)};
}

/* A statement is taken to start at the start of a line, or after a period. */
static const char *statement_in(const char *text)
{
    const char *start = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    for (const char *period; (period = strstr(start, " . "));)
        start = period + strlen(" . ");
    return start + strspn(start, BLANKS);
}

static void take_words(Completion *completion, Tram *tram, const char *text)
{
    /* `X:Na` ends with the start of a sort. */
    if (*completion->word && strchr(completion->word + 1, ':'))
        completion->word = strrchr(completion->word, ':') + 1;
    char *before = need(strndup(text, (size_t)(completion->word - text)));
    dialogue_list_words(tram, PROMPT_PATH, before, take, completion);
    free(before);
}

static void gather(Completion *completion, Tram *tram, const char *text)
{
    const char *statement = statement_in(text), *gap = completion->word;
    while (gap > statement && strchr(BLANKS "(", gap[-1]))
        gap--;
    Stretch keyword = {statement, strcspn(statement, BLANKS "(")}, previous = word_ending_at(statement, gap);

    if (completion->word == statement) {
        help_list_commands(take, completion);
        take_each(completion, DECLARATIONS);
        if (strchr(text, '\n'))
            take_words(completion, tram, text);
    } else if (is_among(keyword, "in input require cd")) {
        take_files(completion);
    } else if (is_among(keyword, "help ?")) {
        help_list_commands(take, completion);
    } else if (is_among(keyword, "set")) {
        take_each(completion, is_among(previous, "set") ? "trace" : "on off whole");
    } else if (is_among(previous, "show sh")) {
        take_each(completion, "modules sorts sort ops op eqs path");
        dialogue_list_modules(tram, PROMPT_PATH, take, completion);
    } else if (is_among(previous, BEFORE_MODULES) || is_among(keyword, "open openr select make")) {
        dialogue_list_modules(tram, PROMPT_PATH, take, completion);
    } else {
        take_words(completion, tram, text);
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_and_thin(Completion *completion)
{
    char **names = completion->names;
    qsort(names, completion->count, sizeof *names, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < completion->count; i++) {
        if (strcmp(names[i], names[kept - 1]) == 0)
            free(names[i]);
        else
            names[kept++] = names[i];
    }
    completion->count = kept;
}

Completion completion_of(Tram *tram, const char *text)
{
    Completion completion = {.word = word_ending_at(text, text + strlen(text)).start};
    gather(&completion, tram, text);
    const char *first = "", *last = "";
    if (completion.count) {
        sort_and_thin(&completion);
        first = completion.names[0] + strlen(completion.word);
        last = completion.names[completion.count - 1] + strlen(completion.word);
    }
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    bool whole = completion.count == 1 && !(shared && first[shared - 1] == '/');
    completion.addition = formatted("%.*s%s", terminal_fitting(first, shared), first, whole ? " " : "");
    return completion;
}

void completion_show(const Completion *completion)
{
    struct winsize screen = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen);
    size_t count = completion->count < NAMES_SHOWN ? completion->count : NAMES_SHOWN, width = 2;
    for (size_t i = 0; i < count; i++)
        if (strlen(completion->names[i]) + 2 > width)
            width = strlen(completion->names[i]) + 2;
    size_t columns = ((screen.ws_col ? screen.ws_col : USUAL_WIDTH) - 1) / width;
    for (size_t i = 0; i < count; i++)
        printf("%s%-*s", !columns || i % columns == 0 ? "\n" : "", (int)width, completion->names[i]);
    if (count < completion->count)
        printf("\nand %zu more", completion->count - count);
    putchar('\n');
}

void completion_free(Completion *completion)
{
    for (size_t i = 0; i < completion->count; i++)
        free(completion->names[i]);
    free(completion->names);
    free(completion->addition);
}
