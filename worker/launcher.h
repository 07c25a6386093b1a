/* The launcher, such as mpirun or srun: what its variables in the environment say of this process. No MPI is needed. */
#pragma once
#include <stdbool.h>

/* If this is set, and neither empty nor 0, there counts as being no launcher. */
#define ALONE_VARIABLE "TRAM_ALONE"

typedef struct {
    const char *rank_variable; /* the one that shows a launcher, or NULL if there is none */
    long rank;
    long size; /* 0 if the launcher does not say */
} Launcher;

/* Without a launcher, rank 0 of 1. */
Launcher launcher_read(void);
/* Whether the launcher started this very process as a rank other than 0. Work that needs no MPI is then left to
 * rank 0. A process that only inherited the variables, from a script or an MPI program, is no copy. */
bool launcher_made_spare_copy(void);
/* Takes every launcher's variables and ALONE_VARIABLE out of the environment, so that a child can be a launcher. */
void launcher_clear_environment(void);
