#include "cli/prompt/history.h"

#include "cli/memory.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { ENTRIES_KEPT = 1000 };

static bool find_path(char path[PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return snprintf(path, PATH_MAX, "%s/tram/history", state) < PATH_MAX;
    return home && *home && snprintf(path, PATH_MAX, "%s/.local/state/tram/history", home) < PATH_MAX;
}

History *history_open(void)
{
    History *entries = need(history_init());
    HistEvent event;
    history(entries, &event, H_SETSIZE, ENTRIES_KEPT);
    history(entries, &event, H_SETUNIQUE, 1);
    char path[PATH_MAX];
    if (find_path(path))
        history(entries, &event, H_LOAD, path);
    return entries;
}

/* The file is read again, since another prompt may have added to it. */
static void save(const char *entry)
{
    char path[PATH_MAX];
    if (!find_path(path))
        return;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    History *saved = history_open();
    HistEvent event;
    history(saved, &event, H_ENTER, entry);
    history(saved, &event, H_SAVE, path);
    history_end(saved);
}

void history_add(History *entries, const char *entry)
{
    size_t length = strlen(entry);
    while (length && isspace((unsigned char)entry[length - 1]))
        length--;
    if (!length)
        return;
    char *trimmed = need(strndup(entry, length));
    history(entries, &(HistEvent){0}, H_ENTER, trimmed);
    save(trimmed);
    free(trimmed);
}
