/* How many ranks to start, and where. */
#pragma once
#include "cli/usage.h"

#include <stdint.h>

enum { RANKS_AUTOMATIC = -1, RANKS_MOST = 1 << 20 };

typedef struct {
    char *lines; /* of the host file, that name it */
    char *name;
    long slots;
    bool is_dead;
} Host;

typedef struct {
    Host *items;
    size_t count;
    long slots; /* of all */
} Hosts;

/* A host file that exists only while its descriptor is open. */
typedef struct {
    int descriptor;
    char path[sizeof "/proc/2147483647/fd/2147483647"];
} HostList;

typedef struct {
    int ranks;            /* 0 if the option was not given */
    const char *hostfile; /* or NULL */
    Hosts hosts;          /* its content, once the placement is settled; the file may be a pipe */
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

void hosts_free(Hosts *hosts);
/* As many of the ranks as leave the living hosts no more crowded than before; of two or more, at least two. */
int hosts_scale(const Hosts *hosts, int ranks);

void host_list_open(HostList *list);
void host_list_add(const HostList *list, const char *line);
/* Adds the living ones. This host comes first, whether they name it or not, so that it gets the front rank. */
void host_list_fill(const HostList *list, const Hosts *hosts);

/* Replaces 0 or RANKS_AUTOMATIC by the number of cores that are on offer, plus `spare`. The caller frees the hosts.
 * False, after a message, if the host file cannot be used. */
bool placement_settle(Placement *placement, int spare);
/* Whether every rank will be on this host. */
bool placement_is_local(Placement placement);
