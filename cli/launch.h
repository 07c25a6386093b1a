/* Joins the other ranks, and makes sure that they are all in one job. */
#pragma once
#include "worker/transport.h"

/* Starts MPI if there is a launcher. It says why and ends the process if the launcher is not this MPI's, or if the
 * ranks' arguments differ. Call it after usage_read, which puts the command's name in arguments[0]. */
Transport *launch_join(int count, char *const *arguments);
