/* Users' text as a JSON string, and back. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

/* Both repair the text with as_unicode. */
json_t *json_text(const char *text);
json_t *json_bytes(const char *bytes, size_t length);
/* A C string from malloc, with TRAM_NUL for each NUL. NULL if the value is no string. */
char *json_to_text(const json_t *value);
/* Whether the value is that string, with nothing after a NUL. */
bool json_spells(const json_t *value, const char *text);
