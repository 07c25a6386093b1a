/* The stored form of a batch: written as JSON or CSV, and read back as a baseline.
 *
 * Invariant: within a version of the format keys are only ever added, and every earlier version is read. */
#pragma once
#include "cli/bench/batch.h"

#include <jansson.h>

/* NULL, after saying why, unless the file holds a batch. */
json_t *baseline_read(const char *path);
/* The median time of this benchmark, or 0. */
double baseline_median(const json_t *baseline, const char *file, unsigned ranks);
/* Marks the rows that have regressed. */
void baseline_compare(const json_t *baseline, Batch *batch);
