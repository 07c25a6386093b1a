#include "cli/pool/command.h"

#include "cli/ending.h"
#include "cli/pool/address.h"
#include "cli/pool/pool.h"
#include "worker/launcher.h"

#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *socket;
    Placement placement;
    double patience;
    bool json;
} Settings;

#define FIELD(name) offsetof(Settings, name)

static const Option pool_options[] = {
    {"socket", "FILE", option_text, FIELD(socket), "the pool's Unix socket, which only its owner can use"},
    PLACEMENT_OPTIONS(FIELD(placement)),
    {"patience", "SECONDS", option_seconds, FIELD(patience), "give up on a rank after so long a silence (3)"},
    {"json", NULL, option_flag, FIELD(json), "write the status as JSON"},
    {0},
};

static const Usage pool_usage = {
    .command = "tram pool",
    .opening = "Usage: tram pool [status|stop] --socket FILE [OPTION]...\n"
               "Keep ranks up for the jobs of 'tram --pool FILE'. Rank 0 coordinates, and the others run the jobs.\n"
               "'status' shows the ranks, groups and queue. 'stop' ends the pool once its jobs have finished.\n",
    .options = pool_options,
    .closing =
        "Exit status: 0 after 'stop'; 2 for a wrong command line, or if the pool cannot be started or reached.\n",
};

/* Returns the pool's description of itself, or NULL after a message. */
static json_t *ask(const char *path, FrameKind question)
{
    const char *fault;
    int socket = address_connect(path, &fault);
    Frames frames = {0};
    Frame answer = {0};
    if (socket >= 0) {
        frames_add(&frames, question, 0, NULL, 0);
        frames_send(&frames, socket);
        frames_clear(&frames);
        while (!frames_take(&frames, &answer) && frames_receive(&frames, socket))
            continue;
        close(socket);
        fault = answer.bytes && answer.head.kind == FRAME_REFUSAL ? answer.bytes : "it gave no answer";
    }
    json_t *description = answer.bytes && answer.head.kind == FRAME_REPORT ? json_loads(answer.bytes, 0, NULL) : NULL;
    if (!description)
        warnx("error: cannot use a pool at '%s': %s", path, fault);
    frames_clear(&frames);
    return description;
}

static int show_status(const Settings *settings)
{
    json_t *description = ask(settings->socket, FRAME_STATUS);
    if (!description)
        return EXIT_USAGE;
    if (settings->json) {
        json_dumpf(description, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        pool_show(description);
    }
    json_decref(description);
    terminal_flush();
    return EXIT_SUCCESS;
}

/* A job may take for ever, so this waits only for a pool that has none. The socket is the last of a pool to go. */
static int stop(const Settings *settings)
{
    Address address = {.path = settings->socket};
    lstat(address.path, &address.file);
    json_t *description = ask(settings->socket, FRAME_STOP);
    if (!description)
        return EXIT_USAGE;
    size_t jobs = json_array_size(json_object_get(description, "groups")) +
                  json_array_size(json_object_get(description, "queue"));
    json_decref(description);
    if (jobs)
        fprintf(stderr, "tram pool: it will stop after %zu more job%s\n", jobs, jobs == 1 ? "" : "s");
    for (int waited = 0; !jobs && waited < 10 * TICKS_A_SECOND && address_is_there(&address); waited++)
        poll(NULL, 0, TICK);
    return EXIT_SUCCESS;
}

static int start(Settings *settings)
{
    if (launcher_read().rank_variable)
        return usage_status(
            usage_refuse(&pool_usage, "this starts ranks of its own: leave out mpirun, and give --ranks"));
    if (settings->placement.ranks == 1)
        return usage_status(usage_refuse(&pool_usage, "a pool needs at least 2 ranks, since rank 0 runs no job"));
    /* The coordinator sleeps, and needs no core. */
    if (!placement_settle(&settings->placement, 1))
        return EXIT_USAGE;
    int status = pool_supervise(settings->socket, settings->placement, settings->patience);
    hosts_free(&settings->placement.hosts);
    return status;
}

int pool_main(int count, char **arguments)
{
    Settings settings = {.patience = PATIENCE_SECONDS};
    int first;
    UsageOutcome outcome = usage_read(&pool_usage, &settings, count, arguments, &first);
    if (outcome != USAGE_RUN)
        return usage_status(outcome);

    const char *verb = first < count ? arguments[first] : NULL;
    bool shows = verb && strcmp(verb, "status") == 0, stops = verb && strcmp(verb, "stop") == 0;
    if (count - first > shows + stops)
        outcome = usage_refuse(&pool_usage, "'%s' is not understood; to run a file, give it to 'tram --pool'",
                               arguments[first + shows + stops]);
    else if (!settings.socket)
        outcome = usage_refuse(&pool_usage, "give the pool's socket, as in --socket /tmp/tram.socket");
    else if (settings.json && !shows)
        outcome = usage_refuse(&pool_usage, "--json is for 'status'");
    else if (verb && (settings.placement.ranks || settings.placement.hostfile))
        outcome = usage_refuse(&pool_usage, "a pool keeps the ranks that it was started with");
    if (outcome != USAGE_RUN)
        return usage_status(outcome);
    return shows ? show_status(&settings) : stops ? stop(&settings) : start(&settings);
}
