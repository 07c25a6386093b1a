/* `tram pool` itself makes the socket, starts the ranks, and lends the socket to their coordinator. If that is lost it
 * starts new ranks. Clients wait in the socket's backlog meanwhile, and those that had a job send it again. */
#include "cli/ending.h"
#include "cli/launcher/mpirun.h"
#include "cli/pool/address.h"
#include "cli/pool/command.h"
#include "cli/pool/ranks.h"

#include <err.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FAILED_STARTS_MOST = 3 };

typedef struct {
    Address address;
    Placement placement;
    double patience;
    unsigned failed_starts; /* in a row */
    bool stopping, stopped;
} Supervisor;

/* Returns when the coordinator has ended, died or fallen silent, or a signal has come. */
static void watch(Supervisor *supervisor, Mpirun *mpirun, int line)
{
    Frames input = {0};
    double silence_most = fmax(supervisor->patience, 1) * TICKS_A_SECOND;
    for (unsigned silent = 0; silent < silence_most && !supervisor->stopped && !ending_stopping(); silent++) {
        poll(&(struct pollfd){line, .events = POLLIN}, 1, TICK);
        mpirun_is_running(mpirun);
        if (!frames_receive(&input, line))
            break;
        for (Frame frame; frames_take(&input, &frame); silent = 0) {
            supervisor->stopping |= frame.head.kind == FRAME_STOP;
            supervisor->stopped |= frame.head.kind == FRAME_END;
        }
    }
    frames_clear(&input);
}

static void run_world(Supervisor *supervisor, Mpirun *mpirun)
{
    Words words = {0};
    words_add(&words, "%g", supervisor->patience);
    mpirun_start(mpirun, supervisor->placement, true, POOL_RANK_COMMAND, words);
    words_free(&words);

    int line = mpirun_accept(mpirun, supervisor->failed_starts++);
    if (line >= 0 && descriptor_send(line, supervisor->address.listener)) {
        supervisor->failed_starts = 0;
        fprintf(stderr, "tram pool: %d ranks are ready at %s\n", mpirun->ranks, supervisor->address.path);
        watch(supervisor, mpirun, line);
    }
    mpirun_end(mpirun, supervisor->stopped);
    if (line >= 0)
        close(line);
}

int pool_supervise(const char *path, Placement placement, double patience)
{
    Supervisor supervisor = {.placement = placement, .patience = patience};
    ending_catch_signals();
    if (!address_open(&supervisor.address, path))
        return EXIT_USAGE;

    int status = EXIT_SUCCESS;
    for (Mpirun mpirun; !status; supervisor.placement.doubts_hosts = true) {
        run_world(&supervisor, &mpirun);
        if (supervisor.stopped || ending_stopping())
            break;
        if (mpirun.refused || supervisor.failed_starts > FAILED_STARTS_MOST) {
            mpirun_explain(&mpirun);
            warnx("error: the ranks did not start");
            status = EXIT_USAGE;
        } else if (supervisor.stopping) {
            warnx("error: the pool's ranks were lost before its last jobs had finished");
            status = EXIT_FAILURE;
        } else {
            warnx("warning: the pool's ranks %s, and new ones are started",
                  supervisor.failed_starts ? "did not start" : "were lost");
        }
    }
    address_close(&supervisor.address);
    return ending_exit_with(status);
}
