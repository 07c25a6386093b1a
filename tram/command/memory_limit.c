/* How much memory an engine may take when its host does not say. */
#include "tram/support/control_group.h"
#include "tram/tram.h"

#include <sys/resource.h>
#include <unistd.h>

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

size_t tram_default_memory_limit(unsigned sharers)
{
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t limit = least(physical, control_group_memory_limit("")) / 4 * 3 / (sharers ? sharers : 1);
    /* Address space is each process's own, and the program and its libraries need some too. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        limit = least(limit, space.rlim_cur / 8 * 7);
    return limit;
}
