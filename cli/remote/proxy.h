/* The proxy: the host of a job's front rank, which stands in for the terminal of a client in another process.
 *
 * Invariant: `send` is given whole frames, so a client never gets half of one from a rank that then dies. */
#pragma once
#include "cli/options.h"
#include "cli/remote/frames.h"

/* Set the first three fields, and zero the rest. */
typedef struct Proxy {
    void *context;
    /* Passes on all of `output`. It may wait for a client that is slow. */
    void (*send)(struct Proxy *proxy);
    /* Waits until it has added to `input`. False if the job is cancelled, or the client has gone. */
    bool (*receive)(struct Proxy *proxy);

    Frames output, input;
    Milestone reached; /* the latest, whether it is in `output` or has been sent */
    bool reading;      /* `output` ends with a READ */
} Proxy;

/* Makes the options' host and job use the proxy. */
void proxy_attach(Proxy *proxy, Options *options);
/* Takes a packet of ranks_row. */
void proxy_add_statistics(Proxy *proxy, Packet *row);
/* Sends what is left, and frees the proxy's queues. */
void proxy_close(Proxy *proxy);
