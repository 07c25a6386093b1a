#include "cli/ending.h"

#include "tram/support/collector.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SECONDS_MOST 1e9
#define MEMORY_MOST 0x1p45

enum {
    STOP_OUTPUT = -1,
    GRACE_SECONDS = 2 /* for the engine to unwind after a signal; one huge multiplication can take longer */
};

/* The first signal, or STOP_OUTPUT. */
static volatile sig_atomic_t stop;
static bool catching;
static volatile sig_atomic_t surviving;

const char *option_seconds(void *field, const char *argument)
{
    char *end;
    double seconds = strtod(argument, &end);
    if (!(seconds > 0 && seconds <= SECONDS_MOST) || (*end && strcmp(end, "s") != 0))
        return "a number of seconds above 0, such as 30 or 0.5";
    *(double *)field = seconds;
    return NULL;
}

const char *option_memory(void *field, const char *argument)
{
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(argument, &end);
    const char *unit = strchr(units, *end ? toupper((unsigned char)*end++) : 'M');
    size *= unit ? (double)(1ULL << 10 * (unit - units + 1)) : 0;
    if (!(size >= TRAM_MEMORY_LEAST && size <= MEMORY_MOST) ||
        (*end && strcasecmp(end, "B") != 0 && strcasecmp(end, "iB") != 0))
        return "a size from 32M to 32T, such as 512M or 4G";
    *(size_t *)field = (size_t)size;
    return NULL;
}

/* A signal handler may call it. To die of SIGXCPU would dump core, so that ends the process as a time limit does. */
static void die_of(int number)
{
    if (number == SIGXCPU) {
        static const char message[] = "tram: error: timeout: this process passed its limit on CPU time (ulimit -t)\n";
        ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
        (void)written;
        _exit(EXIT_TIME);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void on_alarm(int number)
{
    (void)number;
    die_of(stop);
}

static void on_signal(int number)
{
    if (stop && !(surviving && stop == SIGINT))
        return;
    stop = number;
    if (surviving && number == SIGINT)
        return;
    signal(SIGALRM, on_alarm);
    alarm(GRACE_SECONDS);
}

/* What nohup or a shell has turned off stays off. Without SA_RESTART a read or write that waits ends too. */
static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction before;
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

void ending_catch_processor_limit(void)
{
    collector_leave_sigxcpu();
    catch_signal(SIGXCPU, die_of);
}

const volatile sig_atomic_t *ending_catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        catch_signal(numbers[i], on_signal);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catching = true;
    return &stop;
}

void ending_survive_interrupts(void)
{
    surviving = true;
}

void ending_forget_interrupt(void)
{
    __atomic_compare_exchange_n(&stop, &(sig_atomic_t){SIGINT}, 0, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

void ending_lose_output(int cause)
{
    if (stop)
        return;
    /* Whoever closes a pipe, as `head` does, wants no more and needs no message. */
    stop = cause == EPIPE ? SIGPIPE : STOP_OUTPUT;
    if (cause != EPIPE)
        warnx("error: cannot write to standard output: %s", strerror(cause));
    if (!catching)
        _exit(ending_exit_status(TRAM_CANCELLED));
}

bool ending_stopping(void)
{
    return stop;
}

int ending_status_of(TramStatus status)
{
    switch (status) {
    case TRAM_OK: return EXIT_SUCCESS;
    case TRAM_OUT_OF_REWRITES: return EXIT_REWRITES;
    case TRAM_OUT_OF_TIME: return EXIT_TIME;
    case TRAM_OUT_OF_MEMORY: return EXIT_MEMORY;
    default: return EXIT_FAILURE;
    }
}

int ending_exit_with(int status)
{
    if (stop == STOP_OUTPUT)
        return EXIT_OUTPUT;
    if (stop)
        die_of(stop);
    return status;
}

int ending_exit_status(TramStatus status)
{
    return ending_exit_with(ending_status_of(status));
}
