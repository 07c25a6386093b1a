/* Runs one command under a time limit, and measures it from outside.
 *
 * Invariant: the command has ended when process_run returns, and it is told to end if tram dies first. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int status; /* as from wait */
    bool timed_out;
    double seconds;
    size_t memory;         /* the peak resident size of its largest process, in bytes */
    char *output, *errors; /* the caller frees them */
} Process;

/* `tick` is called some times a second meanwhile. A signal to tram is passed on. */
Process process_run(char *const command[], double time_limit, void (*tick)(void *context), void *context);
/* Waits for what earlier commands left running, such as a build of native code. */
void process_await_orphans(double time_limit);
