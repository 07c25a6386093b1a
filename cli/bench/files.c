#include "cli/bench/files.h"

#include "cli/memory.h"
#include "cli/usage.h"
#include "tram/dialogue.h"
#include "tram/tram.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

char *read_path(const char *path)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t length;
    char *text = tram_read_file(NULL, path, &length);
    if (!text)
        return NULL;
    text = need(realloc(text, length + 1));
    text[length] = '\0';
    if (strncmp(text, mark, strlen(mark)) == 0)
        memmove(text, text + strlen(mark), length - strlen(mark) + 1);
    return text;
}

/* A REC file with no header is there to be included, and cannot run. */
static bool is_fragment(const char *path)
{
    char *text = has_suffix(path, ".rec") ? read_path(path) : NULL;
    bool fragment = text && !strstr(text, "REC-SPEC");
    free(text);
    return fragment;
}

static void add(Paths *paths, const char *path)
{
    /* A baseline knows a benchmark by its path, however that was typed. */
    while (path[0] == '.' && path[1] == '/' && path[2] && path[2] != '/')
        path += 2;
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return;
    paths->items = need(reallocarray(paths->items, paths->count + 1, sizeof(char *)));
    paths->items[paths->count++] = need(strdup(path));
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

void paths_gather(Paths *paths, const char *operand)
{
    FTS *walk = fts_open((char *[]){(char *)operand, NULL}, FTS_LOGICAL, by_name);
    if (!walk) {
        add(paths, operand);
        return;
    }
    for (FTSENT *entry; (entry = fts_read(walk));) {
        bool named = entry->fts_level == FTS_ROOTLEVEL;
        if (!named && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || (named && entry->fts_info != FTS_D && entry->fts_info != FTS_DP) ||
                 (entry->fts_info == FTS_F && dialogue_is_specification(entry->fts_name) &&
                  !is_fragment(entry->fts_path)))
            add(paths, entry->fts_path);
    }
    fts_close(walk);
}

void paths_free(Paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}
