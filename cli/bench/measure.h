/* Runs a batch, each run in a process of its own, and fills in its rows. */
#pragma once
#include "cli/bench/batch.h"
#include "cli/bench/files.h"

/* The batch has its method. The rows point into `paths`. After a signal it holds the rows that were finished. */
void batch_measure(Batch *batch, const Paths *paths, bool show_progress);
void batch_free(Batch *batch);
