/* Reports on the ranks: the table of --stats and the trace of --timeline. Every rank makes each call. */
#pragma once
#include "worker/statistics.h"
#include "worker/transport.h"

#include <stdio.h>

void ranks_show_statistics(Transport *transport, const Statistics *own);

/* Before the run, so that a bad path costs no work. False on every rank, after a message, if it cannot be written. */
bool ranks_open_timeline(Transport *transport, const char *path, FILE **file);
/* Closes the file. False, after a message, if the trace was not all written. */
bool ranks_write_timeline(Transport *transport, const Statistics *own, const char *path, FILE *file);
