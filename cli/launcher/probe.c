#include "cli/launcher/probe.h"

#include "cli/ending.h"
#include "cli/launcher/mpirun.h"
#include "cli/remote/client.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROBES_AT_ONCE = 32, PROBE_TICKS = 10 * TICKS_A_SECOND };
/* Two mpiruns that start together can fail over their common scratch folder. */
enum { TRIES = 2 };

typedef enum { HOST_UNKNOWN, HOST_ALIVE, HOST_SILENT } Health;

typedef struct {
    const Host *host;
    Health health;
    pid_t process; /* 0 unless its mpirun is running */
    HostList list; /* of this one host, for that mpirun */
} Probe;

static void open_list(HostList *list)
{
    list->descriptor = memfd_create("hosts", MFD_CLOEXEC);
    if (list->descriptor < 0)
        err(EXIT_FAILURE, "error: cannot make a list of hosts");
    snprintf(list->path, sizeof list->path, "/proc/%d/fd/%d", getpid(), list->descriptor);
}

static void add_to_list(const HostList *list, const char *line)
{
    if (dprintf(list->descriptor, "%s\n", line) < 0)
        err(EXIT_FAILURE, "error: cannot make a list of hosts");
}

static void start(Probe *probe)
{
    open_list(&probe->list);
    add_to_list(&probe->list, probe->host->line);
    char *command[] = {
        "mpirun", "--allow-run-as-root", "--oversubscribe", "--hostfile", probe->list.path, "-n", "1", "true", NULL};
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    probe->process = mpirun_spawn(command, false, nowhere);
    close(nowhere);
}

/* Returns whether it is still running. One that is out of time gets a second in which to tidy up. */
static bool look_at(Probe *probe, unsigned tick)
{
    int status;
    if (!probe->process)
        return false;
    if (waitpid(probe->process, &status, WNOHANG) != 0) {
        if (probe->health == HOST_UNKNOWN && status == 0)
            probe->health = HOST_ALIVE;
        close(probe->list.descriptor);
        probe->process = 0;
    } else if (tick > PROBE_TICKS + TICKS_A_SECOND) {
        kill(-probe->process, SIGKILL);
    } else if (probe->health == HOST_UNKNOWN && (tick >= PROBE_TICKS || ending_stopping())) {
        probe->health = HOST_SILENT;
        kill(probe->process, SIGTERM);
    }
    return probe->process;
}

static void try_together(Probe *probes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (probes[i].health == HOST_UNKNOWN)
            start(&probes[i]);
    for (unsigned tick = 0;; tick++) {
        size_t running = 0;
        for (size_t i = 0; i < count; i++)
            running += look_at(&probes[i], tick);
        if (!running)
            return;
        poll(NULL, 0, TICK);
    }
}

/* Returns the slots of those that are alive. */
static long list_living(const Host *hosts, size_t count, const HostList *living)
{
    Probe probes[PROBES_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        probes[i] = (Probe){.host = &hosts[i]};
    for (int tries = 0; tries < TRIES && !ending_stopping(); tries++)
        try_together(probes, count);

    long slots = 0;
    for (size_t i = 0; i < count; i++) {
        if (probes[i].health == HOST_ALIVE) {
            add_to_list(living, hosts[i].line);
            slots += hosts[i].slots;
        } else if (!ending_stopping()) {
            warnx("warning: the host %.*s cannot be reached, and is left out", (int)strcspn(hosts[i].line, " \t"),
                  hosts[i].line);
        }
    }
    return slots;
}

Placement probe_hosts(Placement placement, HostList *living)
{
    open_list(living);
    Hosts hosts = hosts_read(placement.hostfile);
    long slots = 0;
    for (size_t first = 0; first < hosts.count; first += PROBES_AT_ONCE) {
        size_t left = hosts.count - first;
        slots += list_living(hosts.items + first, left < PROBES_AT_ONCE ? left : PROBES_AT_ONCE, living);
    }
    hosts_free(&hosts);

    /* The front rank is on this host whatever the file says. If no host is left, one more is too, as a pool needs. */
    if (slots <= 0) {
        add_to_list(living, "localhost");
        slots = 1;
        hosts.slots = placement.ranks;
    }
    placement.ranks = 1 + (int)(((placement.ranks - 1) * slots + hosts.slots - 1) / hosts.slots);
    placement.hostfile = living->path;
    return placement;
}
