#include "cli/serve/json.h"

#include <stdbool.h>

static bool needs_no_escape(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == '"' || text[i] == '\\')
            return false;
    return true;
}

static void write_quoted(FILE *output, const char *text)
{
    putc_unlocked('"', output);
    for (; *text; text++)
        putc_unlocked(*text, output);
    putc_unlocked('"', output);
}

static void write_natural(FILE *output, json_int_t number)
{
    if (number >= 10)
        write_natural(output, number / 10);
    putc_unlocked('0' + (int)(number % 10), output);
}

void write_members(FILE *output, const Member *members, size_t count)
{
    putc_unlocked('{', output);
    for (size_t i = 0; i < count; i++) {
        if (i)
            putc_unlocked(',', output);
        write_quoted(output, members[i].key);
        putc_unlocked(':', output);
        write_message(output, members[i].value);
        json_decref(members[i].value);
    }
    putc_unlocked('}', output);
}

void write_message(FILE *output, const json_t *value)
{
    if (json_is_string(value) && needs_no_escape(json_string_value(value), json_string_length(value)))
        write_quoted(output, json_string_value(value));
    else if (json_is_integer(value) && json_integer_value(value) >= 0)
        write_natural(output, json_integer_value(value));
    else
        json_dumpf(value, output, JSON_COMPACT | JSON_ENCODE_ANY);
}
