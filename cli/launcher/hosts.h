/* How many ranks to start, and where. */
#pragma once
#include "cli/usage.h"

#include <stdint.h>

enum { RANKS_AUTOMATIC = -1, RANKS_MOST = 1 << 20 };

typedef struct {
    char *line; /* of the host file, from the host's name on */
    long slots;
} Host;

typedef struct {
    Host *items;
    size_t count;
    long slots; /* of all */
} Hosts;

typedef struct {
    int ranks;            /* 0 if the option was not given */
    const char *hostfile; /* or NULL */
    bool doubts_hosts;    /* a world has been lost, perhaps with a host */
} Placement;

OptionReader option_rank_count; /* int */

/* Entries of an option table, given the offset of a Placement in its settings. */
// clang-format off
#define PLACEMENT_OPTIONS(placement)                                                                                   \
    {"ranks", "N", option_rank_count, (placement) + offsetof(Placement, ranks),                                             \
     "start N ranks; 'auto' takes the cores, the hosts or Slurm's allocation"},                                        \
    {"hostfile", "FILE", option_text, (placement) + offsetof(Placement, hostfile),                                     \
     "put the ranks after the first on the hosts that FILE lists"}
// clang-format on

/* It has no slots, after a message, if the file cannot be used. */
Hosts hosts_read(const char *path);
void hosts_free(Hosts *hosts);

/* Replaces 0 or RANKS_AUTOMATIC by the number of cores that are on offer, plus `spare`.
 * False, after a message, if the host file cannot be used. */
bool placement_settle(Placement *placement, int spare);
/* Whether every rank will be on this host. */
bool placement_is_local(Placement placement);
