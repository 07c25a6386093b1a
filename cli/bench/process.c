#include "cli/bench/process.h"

#include "cli/bench/files.h"
#include "cli/ending.h"
#include "cli/memory.h"
#include "tram/support/clock.h"

#include <err.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_SECONDS 5.0 /* between asking a command to end and killing it */

enum { TICK_NANOSECONDS = 100 * 1000 * 1000, EXIT_CANNOT_RUN = 127 };

static void mask_endings(int how, sigset_t *endings)
{
    sigemptyset(endings);
    sigaddset(endings, SIGCHLD);
    sigprocmask(how, endings, NULL);
}

/* Returns as soon as a child ends, so that its time is exact. */
static void await_tick(void)
{
    sigset_t endings;
    mask_endings(SIG_BLOCK, &endings);
    sigtimedwait(&endings, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
}

static FILE *open_capture(void)
{
    FILE *stream = tmpfile();
    if (!stream)
        err(EXIT_OUTPUT, "error: cannot make a temporary file");
    return stream;
}

static char *close_capture(FILE *stream)
{
    char *path = formatted("/proc/self/fd/%d", fileno(stream)), *text = need(read_path(path));
    free(path);
    fclose(stream);
    return text;
}

static pid_t start(char *const command[], FILE *output, FILE *errors)
{
    /* A child's peak memory starts at what its parent holds; with posix_spawn, at the most that it ever held. */
    pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "error: cannot start a process");
    if (child > 0)
        return child;

    mask_endings(SIG_UNBLOCK, &(sigset_t){0});
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(errors), STDERR_FILENO);
    execvp(command[0], command);
    warn("error: cannot run %s", command[0]);
    _exit(EXIT_CANNOT_RUN);
}

Process process_run(char *const command[], double time_limit, void (*tick)(void *context), void *context)
{
    FILE *output = open_capture(), *errors = open_capture();
    signal(SIGCHLD, SIG_DFL);
    mask_endings(SIG_BLOCK, &(sigset_t){0});
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    malloc_trim(0);

    Process process = {0};
    struct rusage usage = {0};
    double began = clock_seconds(), asked = 0;
    pid_t child = start(command, output, errors);
    for (pid_t ended; (ended = wait4(-1, &process.status, WNOHANG, &usage)) != child;) {
        if (ended > 0)
            continue; /* an orphan */
        double now = clock_seconds();
        if (!asked && (now - began > time_limit || ending_stopping())) {
            asked = now;
            kill(child, SIGTERM);
        } else if (asked && now - asked > GRACE_SECONDS) {
            kill(child, SIGKILL);
        }
        tick(context);
        await_tick();
    }
    process.seconds = clock_seconds() - began;
    process.timed_out = process.seconds > time_limit;
    process.memory = (size_t)usage.ru_maxrss << 10;
    process.output = close_capture(output);
    process.errors = close_capture(errors);
    return process;
}

void process_await_orphans(double time_limit)
{
    double deadline = clock_seconds() + time_limit;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0 && clock_seconds() < deadline && !ending_stopping();)
        if (!ended)
            await_tick();
}
