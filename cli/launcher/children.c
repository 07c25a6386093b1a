#include "cli/launcher/children.h"

#include "cli/memory.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns for how many `visit` was true. Each thread has a list of its own. */
static size_t visit_children(pid_t parent, bool (*visit)(pid_t child, const char *argument), const char *argument)
{
    char *pattern = formatted("/proc/%d/task/*/children", parent), *word = NULL;
    glob_t lists = {0};
    glob(pattern, GLOB_NOSORT, NULL, &lists);
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "re");
        if (!list)
            continue;
        while (getdelim(&word, &capacity, ' ', list) > 0)
            count += visit((pid_t)strtol(word, NULL, 10), argument);
        fclose(list);
    }
    globfree(&lists);
    free(word);
    free(pattern);
    return count;
}

/* The state follows the program's name, as in "4711 (tram) S". */
static bool is_running(pid_t child, const char *unused)
{
    (void)unused;
    char *path = formatted("/proc/%d/stat", child), line[64] = "";
    FILE *file = fopen(path, "re");
    const char *name_end = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file)
        fclose(file);
    free(path);
    return name_end && !strchr("TZ", name_end[2]);
}

size_t children_count_running(pid_t parent)
{
    return visit_children(parent, is_running, NULL);
}

typedef enum { GIVEN_NOTHING, GIVEN_OTHERS, GIVEN_IT } Given;

static Given look_for(pid_t process, const char *argument)
{
    char *path = formatted("/proc/%d/cmdline", process), *word = NULL;
    FILE *file = fopen(path, "re");
    Given given = file ? GIVEN_NOTHING : GIVEN_OTHERS;
    for (size_t capacity = 0; file && given != GIVEN_IT && getdelim(&word, &capacity, '\0', file) > 0;)
        given = strcmp(word, argument) == 0 ? GIVEN_IT : GIVEN_OTHERS;
    if (file)
        fclose(file);
    free(word);
    free(path);
    return given;
}

/* Returns whether to look again. A process has no arguments while it dies, and also for a moment as it starts a
 * program. The first may be a rank and the second a `cc`, so neither is killed, and neither is awaited for long. */
static bool kill_if_given(pid_t child, const char *argument)
{
    Given given = look_for(child, argument);
    if (given == GIVEN_OTHERS)
        return false;
    if (given == GIVEN_IT)
        kill(child, SIGKILL);
    if (waitpid(child, NULL, WNOHANG) == 0)
        usleep(1000);
    return true;
}

void children_kill(const char *argument)
{
    while (visit_children(getpid(), kill_if_given, argument))
        continue;
}
