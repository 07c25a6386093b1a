/* Placement: runs the tasks of a chemistry that has a grid, each on the rank of its resource. */
#pragma once
#include "tram/coordinate/chemical/vessel.h"

/* As attempt_task, on the right rank. The task is in a root slot. */
Term perform_at_place(Chemistry *chemistry, Machine *machine, const Term *task);
/* What vessel_perform_tasks does with a grid. */
void place_tasks(Vessel *vessel);
/* Pours in the results of the errands that have them. */
void collect_errands(Vessel *vessel);
