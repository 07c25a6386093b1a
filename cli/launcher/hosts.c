#include "cli/launcher/hosts.h"

#include "cli/memory.h"

#include <ctype.h>
#include <err.h>
#include <ifaddrs.h>
#include <limits.h>
#include <netdb.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *option_rank_count(void *field, const char *argument)
{
    uint64_t count = 0;
    if (strcmp(argument, "auto") != 0 && (option_count(&count, argument) || count > RANKS_MOST))
        return "'auto' or a positive whole number";
    *(int *)field = count ? (int)count : RANKS_AUTOMATIC;
    return NULL;
}

/* Those that this process may run on, which in a container are fewer than mpirun would count. */
static long count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static long number_in(const char *variable, long otherwise)
{
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : otherwise;
}

/* 0 outside an allocation. Slurm writes four hosts of 32 cores and one of 16 as "32(x4),16". */
static long count_allocation(void)
{
    long cores = number_in("SLURM_NTASKS", 0) * number_in("SLURM_CPUS_PER_TASK", 1);
    for (char *next = cores ? NULL : getenv("SLURM_JOB_CPUS_PER_NODE"); next; next = strchr(next, ',')) {
        long each = strtol(next + (*next == ','), &next, 10);
        cores += strncmp(next, "(x", 2) == 0 ? each * strtol(next + 2, NULL, 10) : each;
    }
    return cores;
}

/* A host that does not give its slots is taken to be like this one. */
static long count_slots_in(char *line)
{
    const char *blanks = " \t=";
    if (!strtok(line, blanks))
        return 0;
    for (const char *word; (word = strtok(NULL, blanks));)
        if (strcmp(word, "slots") == 0 && (word = strtok(NULL, blanks)))
            return strtol(word, NULL, 10);
    return count_cores();
}

static void add_host(Hosts *hosts, char *line)
{
    line += strspn(line, " \t");
    line[strcspn(line, "#\r\n")] = '\0';
    if (!*line)
        return;
    hosts->items = need(reallocarray(hosts->items, hosts->count + 1, sizeof(Host)));
    Host *host = &hosts->items[hosts->count++];
    char *name = need(strndup(line, strcspn(line, " \t")));
    if (strchr(name, '@'))
        memmove(name, strchr(name, '@') + 1, strlen(strchr(name, '@')));
    *host = (Host){.line = need(strdup(line)), .name = name};
    host->slots = count_slots_in(line);
    hosts->slots += host->slots;
}

Hosts hosts_read(const char *path)
{
    FILE *file = fopen(path, "re");
    Hosts hosts = {0};
    char *line = NULL;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;)
        add_host(&hosts, line);
    if (!file || ferror(file))
        warn("error: cannot read the host file '%s'", path);
    else if (hosts.slots <= 0)
        warnx("error: the host file '%s' has no host with a slot", path);
    free(line);
    if (file)
        fclose(file);
    return hosts;
}

void hosts_free(Hosts *hosts)
{
    for (size_t i = 0; i < hosts->count; i++) {
        free(hosts->items[i].line);
        free(hosts->items[i].name);
    }
    free(hosts->items);
}

int hosts_scale(const Hosts *hosts, int ranks)
{
    long living = 0;
    for (size_t i = 0; i < hosts->count; i++)
        living += hosts->items[i].is_dead ? 0 : hosts->items[i].slots;
    int scaled = (int)((ranks * living + hosts->slots - 1) / hosts->slots);
    return ranks < 2 ? ranks : scaled < 2 ? 2 : scaled;
}

/* Lists for mpirun. */

void host_list_open(HostList *list)
{
    list->descriptor = memfd_create("hosts", MFD_CLOEXEC);
    if (list->descriptor < 0)
        err(EXIT_FAILURE, "error: cannot make a list of hosts");
    snprintf(list->path, sizeof list->path, "/proc/%d/fd/%d", getpid(), list->descriptor);
}

void host_list_add(const HostList *list, const char *line)
{
    if (dprintf(list->descriptor, "%s\n", line) < 0)
        err(EXIT_FAILURE, "error: cannot make a list of hosts");
}

static bool has_address_here(const char *name)
{
    struct addrinfo *addresses;
    struct ifaddrs *interfaces = NULL;
    if (getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses) != 0)
        return false;
    getifaddrs(&interfaces);
    bool found = false;
    for (const struct addrinfo *address = addresses; address; address = address->ai_next)
        for (const struct ifaddrs *own = interfaces; own; own = own->ifa_next)
            found |= own->ifa_addr && own->ifa_addr->sa_family == address->ai_family &&
                     memcmp(own->ifa_addr, address->ai_addr, address->ai_addrlen) == 0;
    freeifaddrs(interfaces);
    freeaddrinfo(addresses);
    return found;
}

/* mpirun disregards the domain of a name, and so does this. */
static bool is_this_host(const char *name)
{
    char own[HOST_NAME_MAX + 1] = "";
    gethostname(own, sizeof own - 1);
    size_t length = strcspn(own, ".");
    bool is_namesake =
        !isdigit((unsigned char)*name) && strcspn(name, ".") == length && strncmp(name, own, length) == 0;
    return is_namesake || has_address_here(name);
}

/* mpirun refuses a file that gives one host's slots twice, under whatever names, so a line cannot simply be put first.
 */
void host_list_fill(const HostList *list, const Hosts *hosts)
{
    size_t own = 0;
    while (own < hosts->count && !is_this_host(hosts->items[own].name))
        own++;
    host_list_add(list, own < hosts->count ? hosts->items[own].line : "localhost slots=1");
    for (size_t i = 0; i < hosts->count; i++)
        if (i != own && !hosts->items[i].is_dead)
            host_list_add(list, hosts->items[i].line);
}

/* Placements. */

static long count_slots(const char *path)
{
    Hosts hosts = hosts_read(path);
    hosts_free(&hosts);
    return hosts.slots;
}

bool placement_settle(Placement *placement, int spare)
{
    long cores = placement->hostfile ? count_slots(placement->hostfile) : count_allocation();
    if (cores <= 0 && placement->hostfile)
        return false;
    if (cores <= 0)
        cores = count_cores();
    if (placement->ranks <= 0)
        placement->ranks = (cores < RANKS_MOST ? (int)cores : RANKS_MOST) + spare;
    return true;
}

bool placement_is_local(Placement placement)
{
    return !placement.hostfile && !getenv("SLURM_JOB_ID") && !getenv("PBS_JOBID") && !getenv("LSB_JOBID");
}
