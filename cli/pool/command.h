/* The pool, as a user meets it: ranks that stay up and serve many jobs, each of which is a group of them. */
#pragma once
#include "cli/remote/client.h"

/* `tram pool`, given the arguments from that word on. */
int pool_main(int count, char **arguments);
/* `tram --pool`: runs the job in the pool, as its client. */
Outcome pool_submit(const Options *options);

/* In supervisor.c: keeps a pool up until it is stopped, and returns the exit status. */
int pool_supervise(const char *path, Placement placement, double patience);
