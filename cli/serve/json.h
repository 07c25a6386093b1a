/* Jansson at the pace of small requests, where its allocations and its writer would cost more than the rewriting. */
#pragma once
#include <jansson.h>
#include <stdio.h>

/* From now on Jansson keeps the small blocks that it frees, for its next values. For a process with one thread. */
void recycle_json_blocks(void);
/* Compactly, with no newline. No key may need an escape. */
void write_message(FILE *output, const json_t *value);
