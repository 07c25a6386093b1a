/* One run of mpirun, whose ranks are this program, and the socket by which its front rank calls back.
 *
 * mpirun cannot be trusted with tram's output, signals or exit status, so it only starts the ranks. It has a process
 * group of its own, which the terminal's signals do not reach.
 *
 * Invariant: there is one at a time, and after mpirun_end none of its processes is left on this host. */
#pragma once
#include "cli/launcher/hosts.h"
#include "cli/remote/request.h"

#include <sys/types.h>

typedef struct {
    pid_t process;
    bool survives, exited;
    bool has_called; /* the front rank has */
    bool refused;    /* a rank gave an error before that, which every other rank and every other try would repeat */
    int ranks;
    int status; /* as from waitpid */
    char socket_name[32];
    int listener;
    HostList hosts;                    /* its descriptor is -1 if there is no host file */
    size_t local_ranks, running_ranks; /* those that should be its children, if that is known; those that are */
    unsigned steady_ticks;             /* since the second changed */
    int pipe;                          /* from its standard output and error */
    char line[512];                    /* what has come of the latest line */
    char log[8192];                    /* the first of its lines that are not tram's own */
} Mpirun;

/* Only starts the process, in a group of its own. `is_local` says that no rank will be on another host. */
pid_t mpirun_spawn(char *const *command, bool is_local, int output);
/* Each rank is given the `subcommand`, and gets `words` from mpirun_words. With `survive` the ranks outlive one that
 * dies. */
void mpirun_start(Mpirun *mpirun, Placement placement, bool survive, const char *subcommand, Words words);
/* Waits for the front rank's call, and returns a socket that does not block, or -1 if mpirun exits, a rank refuses or
 * a signal comes. With `survive`, a rank that is lost while MPI starts holds up the rest for ever. So it also gives up
 * when it sees such a loss, or after ten seconds, doubled for each earlier try. */
int mpirun_accept(Mpirun *mpirun, unsigned earlier_tries);
/* Passes on the messages that ranks have written. Call it often. */
bool mpirun_is_running(Mpirun *mpirun);
/* Sets the flag of mpirun_catch_cancel on every rank. */
void mpirun_cancel(const Mpirun *mpirun);
/* Ends it. If it `is_leaving` by itself it is given a second, for a stopped rank would keep it for ever. */
void mpirun_end(Mpirun *mpirun, bool is_leaving);
/* Shows what mpirun has said, after a failure that nothing else explains. */
void mpirun_explain(const Mpirun *mpirun);

/* The rest is for a rank, with the arguments from the subcommand on. */

Words mpirun_words(int count, char **arguments);
const volatile sig_atomic_t *mpirun_catch_cancel(void);
/* For the front rank. Returns a socket that blocks, or ends the process with a message. */
int mpirun_call_back(char **arguments);
