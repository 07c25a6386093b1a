#include "cli/json_text.h"

#include "cli/memory.h"
#include "cli/unicode.h"
#include "tram/tram.h"

#include <stdlib.h>
#include <string.h>

json_t *json_bytes(const char *bytes, size_t length)
{
    json_t *string = json_stringn(bytes, length);
    if (string)
        return string;
    char *repaired = as_unicode(bytes, &length);
    string = need(json_stringn(repaired, length));
    free(repaired);
    return string;
}

json_t *json_text(const char *text)
{
    return json_bytes(text, strlen(text));
}

char *json_to_text(const json_t *value)
{
    const char *bytes = json_string_value(value);
    if (!bytes)
        return NULL;
    size_t length = json_string_length(value);
    char *text = need(malloc(strlen(TRAM_NUL) * length + 1)), *next = text;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i])
            *next++ = bytes[i];
        else
            next = stpcpy(next, TRAM_NUL);
    }
    *next = '\0';
    return text;
}

bool json_spells(const json_t *value, const char *text)
{
    return json_is_string(value) && json_string_length(value) == strlen(text) &&
           strcmp(json_string_value(value), text) == 0;
}
