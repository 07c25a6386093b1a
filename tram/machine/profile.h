/* Profiles: how often each equation and operator is used, and where the time goes.
 *
 * A profiled machine compiles a mark into its routines wherever work on one of
 * them begins or resumes. The time up to the next mark is charged to that one. */
#pragma once
#include "tram/machine/machine.h"

typedef struct {
    const Axiom *axiom; /* NULL for an operator */
    const Declaration *declaration;
    uint64_t count; /* an equation's rewrites, or an operator's calls */
    double seconds; /* an operator's include those of its equations */
    bool touched;
} Cost;

typedef VECTOR(Cost) Costs;

/* Call it before the first machine_enter. */
void machine_profile(Machine *machine);
/* What has been spent since the last call. */
Costs machine_take_costs(Machine *machine);
