/* Blocks and strings from malloc, which the caller frees. Without memory, each says so and ends the process. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

/* Returns what an allocation gave. */
void *need(void *block);
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

/* A text that is being written. It must stay where it is while it is open. */
typedef struct {
    FILE *stream;
    char *text;
    size_t length;
} Buffer;

FILE *buffer_open(Buffer *buffer);
/* The text. If it is not `wanted`, NULL. */
char *buffer_close(Buffer *buffer, bool wanted);
