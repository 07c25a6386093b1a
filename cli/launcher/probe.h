/* Probes: find the hosts that are still there, since one dead host would keep a new world from starting. */
#pragma once
#include "cli/launcher/hosts.h"

/* Has mpirun try each host. Warns of each that fails, and marks it as dead. */
void probe_hosts(Hosts *hosts);
