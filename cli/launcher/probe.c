#include "cli/launcher/probe.h"

#include "cli/ending.h"
#include "cli/launcher/children.h"
#include "cli/launcher/mpirun.h"
#include "cli/remote/client.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROBES_AT_ONCE = 32, PROBE_TICKS = 10 * TICKS_A_SECOND };
/* Two mpiruns that start together can fail over their common scratch folder. */
enum { TRIES = 2 };

typedef enum { HOST_UNKNOWN, HOST_ALIVE, HOST_SILENT } Health;

typedef struct {
    Host *host;
    Health health;
    pid_t process; /* 0 unless its mpirun is running */
    HostList list; /* of this one host, for that mpirun */
} Probe;

static void start(Probe *probe)
{
    host_list_open(&probe->list);
    host_list_add(&probe->list, probe->host->lines);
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

static void probe_batch(Host *hosts, size_t count)
{
    Probe probes[PROBES_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        probes[i] = (Probe){.host = &hosts[i]};
    for (int tries = 0; tries < TRIES && !ending_stopping(); tries++)
        try_together(probes, count);

    for (size_t i = 0; i < count; i++) {
        hosts[i].is_dead = probes[i].health != HOST_ALIVE;
        /* mpirun leaves behind an ssh that hangs. */
        if (probes[i].health == HOST_SILENT)
            children_kill(hosts[i].name);
        if (hosts[i].is_dead && !ending_stopping())
            warnx("warning: the host %s cannot be reached, and is left out", hosts[i].name);
    }
}

void probe_hosts(Hosts *hosts)
{
    for (size_t first = 0; first < hosts->count; first += PROBES_AT_ONCE) {
        size_t left = hosts->count - first;
        probe_batch(hosts->items + first, left < PROBES_AT_ONCE ? left : PROBES_AT_ONCE);
    }
}
