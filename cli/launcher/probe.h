/* Probes: find the hosts that are still there, since one dead host would keep a new world from starting. */
#pragma once
#include "cli/launcher/hosts.h"

/* A host file that exists only while it is open. */
typedef struct {
    int descriptor;
    char path[sizeof "/proc/2147483647/fd/2147483647"];
} HostList;

/* Has mpirun try each host of the placement's file, and warns of each that fails. Returns a placement on the others, as
 * crowded as before, whose file is `living`. The caller closes that. */
Placement probe_hosts(Placement placement, HostList *living);
