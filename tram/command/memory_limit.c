/* How much memory an engine may take when its host does not say. */
#include "tram/tram.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* The first line of a file that starts with `prefix`, without that and without its end. */
static bool read_line(const char *path, const char *prefix, char *line, int size)
{
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, size, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file)
        fclose(file);
    if (found) {
        line[strcspn(line, "\n")] = '\0';
        memmove(line, line + strlen(prefix), strlen(line) - strlen(prefix) + 1);
    }
    return found;
}

static size_t read_limit(const char *path)
{
    char line[32];
    size_t limit = read_line(path, "", line, sizeof line) ? strtoull(line, NULL, 10) : 0;
    return limit ? limit : SIZE_MAX;
}

/* Every control group from this process's up to the root may set a limit. */
static size_t control_group_limit(void)
{
    size_t limit = read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    char group[PATH_SIZE], path[2 * PATH_SIZE];
    if (!read_line("/proc/self/cgroup", "0::", group, sizeof group))
        return limit;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        limit = least(limit, read_limit(path));
    }
    return limit;
}

size_t tram_default_memory_limit(unsigned sharers)
{
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t limit = least(physical, control_group_limit()) / 4 * 3 / (sharers ? sharers : 1);
    /* Address space is each process's own, and the program and its libraries need some too. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        limit = least(limit, space.rlim_cur / 8 * 7);
    return limit;
}
