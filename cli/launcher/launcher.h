/* The launcher, `tram --ranks N`: starts a world of ranks, and is the client of its one job. */
#pragma once
#include "cli/remote/client.h"

/* The first argument of each rank. */
#define RANK_COMMAND "--launched"

/* With --survive, a world that is lost is followed by another, which goes on from the job's latest milestone. */
Outcome launcher_run(const Options *options);
/* What each rank of that world runs, given the arguments from RANK_COMMAND on. */
int launcher_rank_main(int count, char **arguments);
