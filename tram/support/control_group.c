/* /proc/self/cgroup has a line for each hierarchy, with its controllers and the process's group (see cgroups(7)):
 *
 *     7:memory:/slurm/uid_1000/job_42/step_0     version 1: the hierarchy that has the memory controller
 *     0::/system.slice/slurmstepd.scope/job_42   version 2: the only hierarchy
 *
 * A group is a folder below the hierarchy's usual mount point. Slurm limits the job and leaves the groups below it
 * open, so every ancestor is read. A container mounts its own group at that point, where the walk ends. */
#include "tram/support/control_group.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file that is missing, or says "max", sets no limit. */
static size_t read_limit(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    char line[32];
    size_t limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : SIZE_MAX;
}

/* Lowers `limit` to that of the group or of any ancestor. It cuts `group` short as it goes. */
static void lower_by_group(size_t *limit, const char *root, const char *mount, char *group, const char *file)
{
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", root, mount, group, file);
        size_t own = read_limit(path);
        if (own < *limit)
            *limit = own;
    }
}

static bool lists_memory(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "memory") == 0)
            return true;
    return false;
}

size_t control_group_memory_limit(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return SIZE_MAX;

    size_t limit = SIZE_MAX;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":"); /* the hierarchy's number */
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && !*controllers)
            lower_by_group(&limit, root, "/sys/fs/cgroup", group, "memory.max");
        else if (group && lists_memory(controllers))
            lower_by_group(&limit, root, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
    fclose(file);
    return limit;
}
