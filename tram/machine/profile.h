/* Profiles: how often each equation and operator is used, and where the time goes.
 *
 * A profiled machine compiles a mark into its routines wherever work on one of
 * them begins or resumes. The time up to the next mark is charged to that one. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/program/rule.h"

typedef struct {
    const Axiom *axiom; /* NULL for an operator */
    const Declaration *declaration;
    uint64_t count; /* an equation's rewrites, or an operator's calls */
    double seconds; /* an operator's include those of its equations */
    bool touched;
    bool searched; /* it is a transition that a search could take, and is listed even if none did */
} Cost;

typedef VECTOR(Cost) Costs;

/* Call it before the first machine_enter. */
void machine_profile(Machine *machine);
/* What has been spent since the last call. */
Costs machine_take_costs(Machine *machine);

/* A search begins, and may take any of the module's transitions. It does nothing unless the machine is profiled. */
void profile_transitions(Machine *machine);
/* In a profiled machine, work on a search's transition begins or resumes, or with `fires` has given a successor. */
void profile_charge(Machine *machine, const Rule *transition, bool fires);
