/* Errands: coarse tasks that are a text in and a text out, for a program that drives the ranks itself.
 *
 * The front rank gives the orders, and every other rank sits in farm_serve.
 *
 * Invariant: a rank runs what it is told and what it is dealt in the order in
 * which the front rank gave them, so an item sees all that was told before it. */
#pragma once
#include "worker/transport.h"

typedef struct {
    void *context;
    /* Returns the reply in a buffer from malloc, or NULL for none. */
    char *(*run)(void *context, const char *request);
} FarmHandler;

/* On every rank but the front one. Returns after farm_stop. */
void farm_serve(Transport *transport, FarmHandler handler);

/* The rest are for the front rank, which may be alone. */

/* Every other rank runs the request, and drops the reply. */
void farm_broadcast(Transport *transport, const char *request);
/* Runs each request on some rank, perhaps this one, and fills `replies` in the same order. The caller frees each. */
void farm_map(Transport *transport, FarmHandler handler, size_t count, const char *const *requests, char **replies);
void farm_stop(Transport *transport);
