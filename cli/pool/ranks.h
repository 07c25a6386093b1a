/* What the ranks of a pool run. */
#pragma once
#include "worker/transport.h"

/* The first argument of each. The one word that follows is the pool's patience, in seconds. */
#define POOL_RANK_COMMAND "--pooled"

int pool_rank_main(int count, char **arguments);

/* On the front rank. `line` leads to the `tram pool` that started it. Returns when the pool has stopped. */
void coordinator_run(Transport *transport, int line, PacketQueue whereabouts);
