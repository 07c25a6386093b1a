#include "worker/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first that is set counts: Open MPI's mpirun sets the second too. */
static const struct {
    const char *rank, *size;
} variables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMIX_RANK", NULL},      /* srun --mpi=pmix */
    {"PMI_RANK", "PMI_SIZE"}, /* srun --mpi=pmi2, and Hydra, the launcher of MPICH and Intel MPI */
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static long number_in(const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value ? strtol(value, NULL, 10) : 0;
}

static bool is_told_to_be_alone(void)
{
    const char *value = getenv(ALONE_VARIABLE);
    return value && *value && strcmp(value, "0") != 0;
}

Launcher launcher_read(void)
{
    for (size_t i = 0; i < sizeof variables / sizeof *variables && !is_told_to_be_alone(); i++) {
        long size = number_in(variables[i].size);
        if (size || getenv(variables[i].rank))
            return (Launcher){.rank_variable = variables[i].rank, .rank = number_in(variables[i].rank), .size = size};
    }
    return (Launcher){.size = 1};
}

/* Whether the parent process was started with this variable. */
static bool parent_has(const char *variable)
{
    char path[sizeof "/proc/2147483647/environ"];
    snprintf(path, sizeof path, "/proc/%d/environ", getppid());
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    char *setting = NULL;
    for (size_t capacity = 0; !found && getdelim(&setting, &capacity, '\0', file) > 0;)
        found = starts_with(setting, variable) && setting[strlen(variable)] == '=';
    free(setting);
    fclose(file);
    return found;
}

bool launcher_made_spare_copy(void)
{
    Launcher launcher = launcher_read();
    return launcher.rank_variable && launcher.rank != 0 && !parent_has(launcher.rank_variable);
}

void launcher_clear_environment(void)
{
    /* Without a rank's variables around them, settings such as OMPI_MCA_pml are the user's own, and stay. */
    unsetenv(ALONE_VARIABLE);
    if (!launcher_read().rank_variable)
        return;
    char **kept = environ;
    for (char **setting = environ; *setting; setting++)
        if (!starts_with(*setting, "OMPI_") && !starts_with(*setting, "PMIX_") && !starts_with(*setting, "PMI_"))
            *kept++ = *setting;
    *kept = NULL;
}
