#include "cli/json_text.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

json_t *json_text(const char *text)
{
    size_t length = strlen(text);
    if (!u8_check((const uint8_t *)text, length))
        return need(json_stringn_nocheck(text, length));
    char *clean = as_unicode(text);
    json_t *string = need(json_string_nocheck(clean));
    free(clean);
    return string;
}
