/* `tram serve`: JSON-RPC 2.0, a message a line. docs/embedding.md describes the methods. */
#pragma once
#include "tram/tram.h"
#include "worker/transport.h"

#include <stdio.h>

typedef struct {
    TramHost host;    /* its limits, of which that on memory must be set, and whether to interpret */
    const char *root; /* a real path below which files may be read, or NULL for none */
} ServeSettings;

/* On the front rank, answers until the input ends or the output fails. Every other rank helps it until then.
 * Returns false if there is no memory for an engine. */
bool serve(Transport *transport, const ServeSettings *settings, int input, FILE *output);

int serve_main(int count, char **arguments);
