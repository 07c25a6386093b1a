/* Reports on the ranks: the table of --stats and the trace of --timeline. */
#pragma once
#include "worker/statistics.h"
#include "worker/transport.h"

#include <stdio.h>

/* What this rank did, as a packet from it: its Statistics, and then their intervals. */
Packet *ranks_row(const Transport *transport, const Statistics *own);

void ranks_show_statistics(PacketQueue rows);

/* Every rank calls it before the run, so that a bad path costs no work. Only the front rank gets a file.
 * False on every rank, after a message, if it cannot be written. */
bool ranks_open_timeline(Transport *transport, const char *path, FILE **file);
/* Closes the file. False, after a message, if the trace was not all written. */
bool ranks_write_timeline(PacketQueue rows, const char *path, FILE *file);
