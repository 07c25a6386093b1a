/* The children of a process, as /proc lists them. */
#pragma once
#include <stddef.h>
#include <sys/types.h>

/* How many are alive and not stopped. */
size_t children_count_running(pid_t parent);
/* Kills this process's children that have that argument, and any that their deaths leave to it. Waits for them all. */
void children_kill(const char *argument);
