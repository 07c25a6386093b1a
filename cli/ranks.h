/* Reports on the ranks: the table of --stats and the trace of --timeline. Every rank makes each call. */
#pragma once
#include "worker/link.h"
#include "worker/statistics.h"

#include <stdio.h>

void ranks_show_statistics(Link *link, const Statistics *own);

/* Before the run, so that a bad path costs no work. False on every rank, after a message, if it cannot be written. */
bool ranks_open_timeline(Link *link, const char *path, FILE **file);
/* Closes the file. False, after a message, if the trace was not all written. */
bool ranks_write_timeline(Link *link, const Statistics *own, const char *path, FILE *file);
