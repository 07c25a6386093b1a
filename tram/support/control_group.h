/* The memory limit that Linux's control groups set for this process, under Slurm, systemd or a container. */
#pragma once
#include <stddef.h>

/* The least limit of the process's groups and all their ancestors, in bytes, or SIZE_MAX if there is none.
 * `root` is the folder that holds proc/ and sys/: "" for the real ones. */
size_t control_group_memory_limit(const char *root);
