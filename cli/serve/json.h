/* Writes messages. For a small response, an object and a writer of Jansson's would cost as much as the rewriting. */
#pragma once
#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *key;
    json_t *value;
} Member;

/* As an object. No key may need an escape. Takes over the values. */
void write_members(FILE *output, const Member *members, size_t count);
/* Compactly, with no newline. */
void write_message(FILE *output, const json_t *value);
