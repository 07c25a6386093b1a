/* Finds the benchmarks that a command line names, and reads the files beside them. */
#pragma once
#include <stddef.h>

typedef struct {
    char **items;
    size_t count;
} Paths;

/* Adds the specifications in a folder and below it, in order of name; anything else is added as it is. */
void paths_gather(Paths *paths, const char *operand);
void paths_free(Paths *paths);

/* Returns a terminated text with no byte order mark, which the caller frees, or NULL with errno set. */
char *read_path(const char *path);
