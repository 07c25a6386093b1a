#include "cli/launcher/hosts.h"

#include "cli/bench/files.h"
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

enum { SLOTS_UNSAID = -1, SLOTS_WRONG = -2 };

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

/* Host files. */

/* The number that a host's line gives, or else SLOTS_UNSAID or SLOTS_WRONG. These are mpirun's words for it. */
static long count_slots_in(char *line)
{
    const char *blanks = " \t=";
    long slots = SLOTS_UNSAID;
    strtok(line, blanks);
    for (const char *word; (word = strtok(NULL, blanks));) {
        bool is_count = strcmp(word, "slots") == 0 || strcmp(word, "cpu") == 0 || strcmp(word, "count") == 0;
        bool is_most = strcmp(word, "max_slots") == 0 || strcmp(word, "max-slots") == 0;
        if (!is_count && !(is_most && slots == SLOTS_UNSAID))
            continue;
        const char *number = strtok(NULL, blanks);
        if (!number || number[strspn(number, "0123456789")] || (slots = strtol(number, NULL, 10)) > RANKS_MOST)
            return SLOTS_WRONG;
    }
    return slots;
}

/* Without the user of "user@host". */
static char *name_in(const char *line)
{
    const char *end = line + strcspn(line, " \t"), *at = memchr(line, '@', (size_t)(end - line));
    const char *start = at ? at + 1 : line;
    return need(strndup(start, (size_t)(end - start)));
}

static bool is_plain_text(const char *line)
{
    while (isascii(*line) && (isprint(*line) || *line == '\t'))
        line++;
    return !*line;
}

static Host *find_host(const Hosts *hosts, const char *name)
{
    for (size_t i = 0; i < hosts->count; i++)
        if (strcmp(hosts->items[i].name, name) == 0)
            return &hosts->items[i];
    return NULL;
}

/* A batch system names a host once for each of its slots. */
static void add_slot(Host *host, const char *line)
{
    char *lines = formatted("%s\n%s", host->lines, line);
    free(host->lines);
    host->lines = lines;
    host->slots = host->slots == SLOTS_UNSAID ? 2 : host->slots + 1;
}

/* Returns NULL, or what is wrong with the line. */
static const char *add_line(Hosts *hosts, char *line)
{
    line += strspn(line, " \t");
    line[strcspn(line, "#")] = '\0';
    if (*line && line[strlen(line) - 1] == '\r')
        line[strlen(line) - 1] = '\0';
    if (!*line)
        return NULL;
    if (!is_plain_text(line))
        return "this line has a character that is not plain ASCII";

    Host host = {.lines = need(strdup(line)), .name = name_in(line)};
    host.slots = count_slots_in(line);
    Host *earlier = find_host(hosts, host.name);
    if (!earlier) {
        hosts->items = need(reallocarray(hosts->items, hosts->count + 1, sizeof(Host)));
        hosts->items[hosts->count++] = host;
        return host.slots == SLOTS_WRONG ? "the slots must be a whole number, as in slots=32" : NULL;
    }
    add_slot(earlier, host.lines);
    free(host.lines);
    free(host.name);
    return host.slots == SLOTS_UNSAID ? NULL : "only the first line that names a host may give its slots";
}

static bool add_lines(Hosts *hosts, const char *path, char *text)
{
    for (unsigned number = 1; text; number++) {
        const char *fault = add_line(hosts, strsep(&text, "\n"));
        if (fault) {
            warnx("error: %s:%u: %s", path, number, fault);
            return false;
        }
    }
    for (Host *host = hosts->items; host < hosts->items + hosts->count; host++) {
        /* A host that does not give its slots is taken to be like this one. */
        if (host->slots == SLOTS_UNSAID)
            host->slots = count_cores();
        hosts->slots += host->slots;
    }
    if (!hosts->slots)
        warnx("error: the host file '%s' has no host with a slot", path);
    return hosts->slots;
}

/* False, after a message, if the file cannot be used. */
static bool hosts_read(Hosts *hosts, const char *path)
{
    char *text = read_path(path);
    if (!text)
        warn("error: cannot read the host file '%s'", path);
    bool is_usable = text && add_lines(hosts, path, text);
    if (!is_usable)
        hosts_free(hosts);
    free(text);
    return is_usable;
}

void hosts_free(Hosts *hosts)
{
    for (size_t i = 0; i < hosts->count; i++) {
        free(hosts->items[i].lines);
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
    host_list_add(list, own < hosts->count ? hosts->items[own].lines : "localhost slots=1");
    for (size_t i = 0; i < hosts->count; i++)
        if (i != own && !hosts->items[i].is_dead)
            host_list_add(list, hosts->items[i].lines);
}

/* Placements. */

bool placement_settle(Placement *placement, int spare)
{
    if (placement->hostfile && !hosts_read(&placement->hosts, placement->hostfile))
        return false;
    long cores = placement->hostfile ? placement->hosts.slots : count_allocation();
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
