#include "cli/json_text.h"

#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

json_t *json_text(const char *text)
{
    size_t length = strlen(text), used = 0;
    if (!u8_check((const uint8_t *)text, length))
        return need(json_stringn_nocheck(text, length));
    uint8_t *clean = need(malloc(3 * length + 1));
    for (size_t at = 0; at < length;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, length - at);
        used += (size_t)u8_uctomb(clean + used, character, 4);
    }
    json_t *string = json_stringn_nocheck((const char *)clean, used);
    free(clean);
    return need(string);
}
