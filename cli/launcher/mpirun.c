#include "cli/launcher/mpirun.h"

#include "cli/ending.h"
#include "cli/launcher/children.h"
#include "cli/launcher/probe.h"
#include "cli/memory.h"
#include "cli/remote/client.h"
#include "worker/launcher.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* mpirun takes a bare ":" for the start of another program, and some of tram's options for its own. */
#define WORD_MARK "+"

enum { ARGUMENT_SOCKET = 1, ARGUMENT_WORDS, LOOKS_A_TICK = 25, START_TICKS = 10 * TICKS_A_SECOND };

/* The socket is in Linux's abstract namespace, so it leaves no file. Each end checks whose the other is. */
static struct sockaddr_un address_of(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    return address;
}

static int listen_as(const char *name)
{
    struct sockaddr_un address = address_of(name);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 1) != 0)
        err(EXIT_FAILURE, "error: cannot make a socket for the ranks");
    return listener;
}

/* Starting. */

static void add_all(Words *command, const char *const *words)
{
    while (*words)
        words_add(command, "%s", *words++);
}

/* What each rank runs. */
static Words program_for(const char *subcommand, const char *socket_name, Words words)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        err(EXIT_FAILURE, "error: cannot find this program's own file");
    Words program = {0};
    add_all(&program, (const char *[]){path, subcommand, socket_name, NULL});
    for (int i = 0; i < words.count; i++)
        words_add(&program, WORD_MARK "%s", words.items[i]);
    free(path);
    return program;
}

static Words command_for(Placement placement, bool survive, Words program)
{
    Words command = {0};
    add_all(&command, (const char *[]){"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
                                       "--stdin", "none", NULL});
    if (survive && OPEN_MPI_RELEASE >= 5)
        add_all(&command, (const char *[]){"--with-ft", "ulfm", NULL});
    else if (survive)
        words_add(&command, "--enable-recovery");
    if (placement.hostfile)
        add_all(&command, (const char *[]){"--hostfile", placement.hostfile, NULL});
    words_add(&command, "-n");
    words_add(&command, "%d", placement.ranks);
    add_all(&command, (const char *const *)program.items);
    return command;
}

/* The front rank must be on this host, to reach the socket. So mpirun gets a host file of tram's own. */
static Placement choose_hosts(Placement placement, HostList *list)
{
    if (placement.doubts_hosts)
        probe_hosts(&placement.hosts);
    host_list_open(list);
    host_list_fill(list, &placement.hosts);
    placement.ranks = hosts_scale(&placement.hosts, placement.ranks);
    placement.hostfile = list->path;
    return placement;
}

static _Noreturn void become_mpirun(char *const *command, bool is_local, int output)
{
    /* With no terminal, an ssh that wants a password fails and says so, where it would be stopped for ever. */
    setpgid(0, 0);
    ioctl(open("/dev/tty", O_RDONLY | O_CLOEXEC), TIOCNOTTY);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    launcher_clear_environment();
    /* A rank has nothing to save when it is told to end, so mpirun need not wait a second before it kills it. */
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", false);
    /* The search for network hardware takes longer than the rest of the start. */
    if (is_local)
        setenv("OMPI_MCA_pml", "ob1", false);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execvp(command[0], command);
    warn("error: cannot run mpirun");
    _exit(EXIT_FAILURE);
}

pid_t mpirun_spawn(char *const *command, bool is_local, int output)
{
    /* Ranks that outlive mpirun become children of this process, where mpirun_end finds them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    pid_t process = fork();
    if (process < 0)
        err(EXIT_FAILURE, "error: cannot start the ranks");
    if (process == 0)
        become_mpirun(command, is_local, output);
    return process;
}

static volatile pid_t running;

/* Ctrl-Z. mpirun passes both signals on to the ranks. */
static void suspend(int number)
{
    if (running)
        kill(running, number);
    raise(SIGSTOP);
    if (running)
        kill(running, SIGCONT);
}

void mpirun_start(Mpirun *mpirun, Placement placement, bool survive, const char *subcommand, Words words)
{
    HostList hosts = {.descriptor = -1};
    if (placement.hostfile)
        placement = choose_hosts(placement, &hosts);
    uint64_t secret;
    int ends[2];
    if (getrandom(&secret, sizeof secret, 0) < 0 || pipe2(ends, O_CLOEXEC) != 0)
        err(EXIT_FAILURE, "error: cannot start the ranks");
    *mpirun = (Mpirun){.survives = survive, .ranks = placement.ranks, .hosts = hosts, .pipe = ends[0]};
    snprintf(mpirun->socket_name, sizeof mpirun->socket_name, "tram-%016" PRIx64, secret);
    mpirun->listener = listen_as(mpirun->socket_name);
    mpirun->local_ranks = placement_is_local(placement) ? (size_t)placement.ranks : 0;
    fcntl(mpirun->pipe, F_SETFL, O_NONBLOCK);
    Words program = program_for(subcommand, mpirun->socket_name, words),
          command = command_for(placement, survive, program);

    signal(SIGTSTP, suspend);
    running = mpirun->process = mpirun_spawn(command.items, placement_is_local(placement), ends[1]);
    close(ends[1]);
    words_free(&command);
    words_free(&program);
}

/* Watching. */

static void take_line(Mpirun *mpirun)
{
    size_t name_length = strlen(program_invocation_short_name), kept = strlen(mpirun->log);
    bool own =
        strncmp(mpirun->line, program_invocation_short_name, name_length) == 0 && mpirun->line[name_length] == ':';
    if (!own) {
        snprintf(mpirun->log + kept, sizeof mpirun->log - kept, "%s", mpirun->line);
    } else if (!mpirun->refused) {
        terminal_show_status(NULL);
        fputs(mpirun->line, stderr);
        mpirun->refused = !mpirun->has_called && strstr(mpirun->line, ": error: ");
    }
    mpirun->line[0] = '\0';
}

static void read_lines(Mpirun *mpirun)
{
    for (char byte; read(mpirun->pipe, &byte, 1) == 1;) {
        size_t length = strlen(mpirun->line);
        mpirun->line[length] = byte;
        mpirun->line[length + 1] = '\0';
        if (byte == '\n' || length + 2 == sizeof mpirun->line)
            take_line(mpirun);
    }
}

bool mpirun_is_running(Mpirun *mpirun)
{
    int status;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (child == mpirun->process) {
            mpirun->exited = true;
            mpirun->status = status;
            running = 0;
        }
    }
    read_lines(mpirun);
    return !mpirun->exited;
}

/* Whether, for so many ticks now, some of the ranks on this host have been running and the rest have not. A busy host
 * can look like that too, and so can an mpirun that is a script, so each new try is given longer. */
static bool lacks_ranks(Mpirun *mpirun, unsigned ticks)
{
    size_t count = children_count_running(mpirun->process);
    mpirun->steady_ticks = count == mpirun->running_ranks ? mpirun->steady_ticks + 1 : 0;
    mpirun->running_ranks = count;
    return count && count < mpirun->local_ranks && mpirun->steady_ticks > ticks;
}

int mpirun_accept(Mpirun *mpirun, unsigned earlier_tries)
{
    unsigned ticks = (START_TICKS + (unsigned)mpirun->ranks) << earlier_tries;
    for (unsigned tick = 0; mpirun_is_running(mpirun) && !mpirun->refused && !ending_stopping(); tick++) {
        if (mpirun->survives && (tick == ticks || lacks_ranks(mpirun, TICKS_A_SECOND << earlier_tries)))
            break;
        poll(&(struct pollfd){mpirun->listener, .events = POLLIN}, 1, TICK);
        int socket = accept4(mpirun->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        mpirun->has_called = socket >= 0 && socket_is_owners(socket);
        if (mpirun->has_called)
            return socket;
        if (socket >= 0)
            close(socket);
    }
    return -1;
}

void mpirun_cancel(const Mpirun *mpirun)
{
    if (!mpirun->exited)
        kill(mpirun->process, SIGUSR1);
}

void mpirun_explain(const Mpirun *mpirun)
{
    if (!mpirun->refused)
        fputs(mpirun->log, stderr);
}

/* Ending. */

static bool exits_within(Mpirun *mpirun, unsigned ticks)
{
    for (unsigned look = 0; mpirun_is_running(mpirun) && look < ticks * LOOKS_A_TICK; look++)
        poll(NULL, 0, TICK / LOOKS_A_TICK);
    return mpirun->exited;
}

void mpirun_end(Mpirun *mpirun, bool is_leaving)
{
    /* Only mpirun can end the ranks on other hosts, and remove its own files. */
    if (!exits_within(mpirun, is_leaving ? TICKS_A_SECOND : 0)) {
        kill(mpirun->process, SIGTERM);
        kill(mpirun->process, SIGCONT);
    }
    if (!exits_within(mpirun, 2 * TICKS_A_SECOND)) {
        kill(mpirun->process, SIGKILL);
        waitpid(mpirun->process, NULL, 0);
    }
    running = 0;
    /* Only the ranks. A `cc` may finish its work, as it would after a lone run. */
    children_kill(mpirun->socket_name);
    close(mpirun->listener);
    close(mpirun->pipe);
    if (mpirun->hosts.descriptor >= 0)
        close(mpirun->hosts.descriptor);
}

/* A rank's side. */

Words mpirun_words(int count, char **arguments)
{
    Words words = {0};
    for (int i = ARGUMENT_WORDS; i < count; i++)
        words_add(&words, "%s", arguments[i] + (*arguments[i] == *WORD_MARK));
    return words;
}

static volatile sig_atomic_t cancelled;

static void cancel(int number)
{
    cancelled = number;
}

const volatile sig_atomic_t *mpirun_catch_cancel(void)
{
    signal(SIGUSR1, cancel);
    return &cancelled;
}

int mpirun_call_back(char **arguments)
{
    struct sockaddr_un address = address_of(arguments[ARGUMENT_SOCKET]);
    int launcher = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (launcher < 0 || connect(launcher, (struct sockaddr *)&address, sizeof address) != 0 ||
        !socket_is_owners(launcher))
        errx(EXIT_USAGE, "error: rank 0 cannot reach the tram that started it: run that on the first of the hosts");
    return launcher;
}
