/* A client: the process at the user's terminal, while ranks elsewhere run its job. It reads their files and shows
 * their output through the host of a lone run, so colour, progress, reports and lost output are as in one.
 *
 * Invariant: however often the job starts again, each file is read once and nothing is shown twice. */
#pragma once
#include "cli/options.h"
#include "cli/remote/frames.h"
#include "worker/recovery/replay.h"

/* How a job ended, here or elsewhere. */
typedef struct {
    int status;             /* to exit with, unless a signal came or the output was lost */
    PacketQueue statistics; /* rows of cli/ranks.h, if the options ask for them */
} Outcome;

/* Set `options`, and zero the rest. */
typedef struct {
    const Options *options;
    int socket;
    Frames input, output;
    Frames files; /* each that has been sent */
    Replay replay;
    Milestone reached;
    unsigned setbacks; /* connections lost since then */
    bool ended;        /* `outcome` is known */
    bool lingers;      /* more statistics may come for it */
    Outcome outcome;
} Client;

typedef enum { HEARD_SOMETHING, HEARD_NOTHING, HEARD_CLOSE } Heard;

/* How long a client listens before it looks around, in milliseconds. Waits are counted in these ticks, and not on the
 * clock, so that to suspend a job loses nothing. */
enum { TICK = 50, TICKS_A_SECOND = 1000 / TICK };
/* How long it waits, after a signal, for the ranks to name the command that was under way. */
enum { CANCEL_TICKS = TICKS_A_SECOND };

/* Takes a socket that does not block. */
void client_connect(Client *client, int socket);
void client_disconnect(Client *client);
/* Sends what it owes, and shows what comes within a tick. */
Heard client_listen(Client *client);
/* The connection was lost before the job ended. Returns whether the job should be tried again. */
bool client_forgives(Client *client);
/* Ends the job with this status, after an error that this function shows. */
__attribute__((format(printf, 3, 4))) void client_fail(Client *client, int status, const char *format, ...);
/* Frees the client. */
Outcome client_close(Client *client);
