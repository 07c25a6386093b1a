/* Users' text as a JSON string. */
#pragma once
#include <jansson.h>

/* Each byte that is not UTF-8 becomes U+FFFD. */
json_t *json_text(const char *text);
