/* A task farm, for a program that drives the ranks itself. An item of work is a text in and a text out.
 *
 * The front rank hands out the items, and every other rank sits in farm_serve. Each starts with two, and gets another
 * for each reply, so a rank with a slow item takes fewer. The front rank runs items too, while no reply is waiting.
 *
 * Invariant: a rank runs what is broadcast and what is dealt to it in the order in
 * which the front rank sent them, so an item sees the effect of every earlier broadcast. */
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
