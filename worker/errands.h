/* Errands: coarse tasks that are a text in and a text out, for a program that drives the ranks itself.
 *
 * The front rank gives the orders, and every other rank sits in errands_serve.
 *
 * Invariant: a rank runs what it is told and what it is dealt in the order in
 * which the front rank gave them, so an errand sees all that was told before it. */
#pragma once
#include "worker/link.h"

typedef struct {
    void *context;
    /* Returns the reply in a buffer from malloc, or NULL for none. */
    char *(*run)(void *context, const char *request);
} Runner;

/* On every rank but the front one. Returns after errands_dismiss. */
void errands_serve(Link *link, Runner runner);

/* The rest are for the front rank, which may be alone. */

/* Every other rank runs the request, and drops the reply. */
void errands_tell(Link *link, const char *request);
/* Runs each request on some rank, perhaps this one, and fills `replies` in the same order. The caller frees each. */
void errands_spread(Link *link, Runner runner, size_t count, const char *const *requests, char **replies);
void errands_dismiss(Link *link);
