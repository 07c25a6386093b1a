#include "cli/launcher/launcher.h"

#include "cli/ending.h"
#include "cli/launcher/mpirun.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>

typedef enum { WORLD_FINISHED, WORLD_NEVER_BEGAN, WORLD_DIED, WORLD_FELL_SILENT } WorldEnd;

static WorldEnd watch(Client *client, Mpirun *mpirun)
{
    bool survive = client->options->job.survive;
    /* The front rank beats ten times a second, which is too seldom for less patience than a second. */
    double silence_most = fmax(client->options->patience, 1) * TICKS_A_SECOND;
    unsigned silent = 0, cancelling = 0;
    while (!client->ended) {
        Heard heard = client_listen(client);
        if (heard == HEARD_CLOSE || (!mpirun_is_running(mpirun) && heard == HEARD_NOTHING))
            return WORLD_DIED;
        silent = heard == HEARD_NOTHING ? silent + 1 : 0;
        if ((survive && silent > silence_most) || cancelling > CANCEL_TICKS)
            return WORLD_FELL_SILENT;
        if (ending_stopping() && !cancelling)
            mpirun_cancel(mpirun);
        if (ending_stopping() && (!cancelling || heard == HEARD_NOTHING))
            cancelling++;
    }
    return WORLD_FINISHED;
}

static WorldEnd run_world(Client *client, Placement placement, Mpirun *mpirun)
{
    bool survive = client->options->job.survive;
    Words request = request_write(client->options, client->reached);
    mpirun_start(mpirun, placement, survive, RANK_COMMAND, request);
    words_free(&request);

    int socket = mpirun_accept(mpirun, client->setbacks);
    WorldEnd end = WORLD_NEVER_BEGAN;
    if (socket >= 0) {
        client_connect(client, socket);
        end = watch(client, mpirun);
        client_disconnect(client);
    }
    /* Without --survive mpirun ends the ranks itself, and its status says why. */
    mpirun_end(mpirun, end == WORLD_FINISHED || (end == WORLD_DIED && !survive));
    return end;
}

/* A rank that passes a limit of the system's says so, and exits with that limit's status. */
static int limit_passed(const Mpirun *mpirun)
{
    int status = mpirun->exited && WIFEXITED(mpirun->status) ? WEXITSTATUS(mpirun->status) : 0;
    return status == EXIT_TIME || status == EXIT_MEMORY ? status : 0;
}

static void recover_or_fail(Client *client, const Mpirun *mpirun, WorldEnd end)
{
    static const char *const causes[] = {[WORLD_NEVER_BEGAN] = "the ranks did not start",
                                         [WORLD_DIED] = "rank 0 was lost",
                                         [WORLD_FELL_SILENT] = "rank 0 fell silent"};
    bool survive = client->options->job.survive;
    terminal_show_status(NULL);
    if (survive && !mpirun->refused && client_forgives(client)) {
        warnx("warning: %s; new ranks go on from the first unfinished command", causes[end]);
        return;
    }
    if (!limit_passed(mpirun))
        mpirun_explain(mpirun);
    if (end == WORLD_NEVER_BEGAN)
        client_fail(client, EXIT_USAGE, "%s", causes[end]);
    else if (survive)
        client_fail(client, EXIT_FAILURE,
                    "the ranks were lost %u times at the same command, which may be what kills them", client->setbacks);
    else
        client_fail(client, limit_passed(mpirun) ? limit_passed(mpirun) : EXIT_FAILURE,
                    "a rank was lost, and with it the job; with --survive the others would go on");
}

Outcome launcher_run(const Options *options)
{
    Client client = {.options = options};
    for (Placement placement = options->placement; !client.ended && !ending_stopping(); placement.doubts_hosts = true) {
        Mpirun mpirun;
        WorldEnd end = run_world(&client, placement, &mpirun);
        if (end != WORLD_FINISHED && !ending_stopping())
            recover_or_fail(&client, &mpirun, end);
    }
    return client_close(&client);
}
