/* Saving: the files that a specification asks the command to write.
 *
 * A specification may come from anyone. So it may write only below the working folder, and never over a file that
 * this run has read. A file is replaced whole or not at all. */
#pragma once
#include <stddef.h>

/* To be called with each file that the run reads, while it is open. */
void save_protect(int descriptor);
/* As TramHost's `save`. */
const char *save_file(void *context, const char *path, const char *bytes, size_t length);
