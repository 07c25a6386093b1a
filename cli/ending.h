/* What ends a run early: the options that set limits, the signals, and the exit status of each. */
#pragma once
#include "cli/usage.h"
#include "tram/tram.h"

enum { EXIT_REWRITES = 3, EXIT_TIME = 4, EXIT_MEMORY = 5, EXIT_OUTPUT = 6 };

OptionReader option_seconds; /* double, above 0 */
OptionReader option_memory;  /* size_t, from megabytes or a number with a unit */

/* Entries of an option table, given the offset of a TramHost in its settings. */
// clang-format off
#define LIMIT_OPTIONS(host)                                                                                            \
    {"max-rewrites", "N", option_count, (host) + offsetof(TramHost, budget.rewrites),                                  \
     "stop at a command that makes more than N rewrites"},                                                             \
    {"timeout", "SECONDS", option_seconds, (host) + offsetof(TramHost, budget.seconds),                                \
     "stop at a command that takes longer than this"},                                                                 \
    {"max-memory", "SIZE", option_memory, (host) + offsetof(TramHost, memory_limit),                                   \
     "memory for each rank, such as 512M or 4G"}
// clang-format on

/* From now on the soft limit on CPU time ends the process with a message. Call it before the first engine is made. */
void ending_catch_processor_limit(void);
/* From now on that limit, SIGINT, SIGTERM, SIGHUP and lost output set the flag that this returns, for TramHost.stop. */
const volatile sig_atomic_t *ending_catch_signals(void);
/* From now on SIGINT only sets that flag, and ending_forget_interrupt clears it again. */
void ending_survive_interrupts(void);
void ending_forget_interrupt(void);
/* Standard output failed with this errno. Reports it and ends the run, at once unless signals are being caught. */
void ending_lose_output(int cause);
bool ending_stopping(void);
/* The exit status of a run that ended so, if nothing else befell it. */
int ending_status_of(TramStatus status);
/* That status, unless the output was lost. After a signal it does not return: the process ends of that signal. */
int ending_exit_with(int status);
/* Both in one. */
int ending_exit_status(TramStatus status);
