#include "cli/unicode.h"

#include "cli/memory.h"
#include "tram/tram.h"

#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum { REPLACEMENT = 0xfffd, REPLACEMENT_SIZE = 3 };

/* Returns how many bytes the character takes. */
static size_t read_character(ucs4_t *character, const char *text, size_t length)
{
    if (length >= strlen(TRAM_NUL) && memcmp(text, TRAM_NUL, strlen(TRAM_NUL)) == 0) {
        *character = 0;
        return strlen(TRAM_NUL);
    }
    return (size_t)u8_mbtouc(character, (const uint8_t *)text, length);
}

static char *repaired(const char *text, size_t *length, bool keeps_controls)
{
    uint8_t *copy = need(calloc(REPLACEMENT_SIZE * *length + 1, 1));
    size_t used = 0;
    for (size_t at = 0; at < *length;) {
        ucs4_t character;
        at += read_character(&character, text + at, *length - at);
        if (!keeps_controls && uc_is_cntrl(character))
            character = REPLACEMENT;
        used += (size_t)u8_uctomb(copy + used, character, 4);
    }
    *length = used;
    return (char *)copy;
}

char *as_unicode(const char *text, size_t *length)
{
    return repaired(text, length, true);
}

char *printable(const char *text)
{
    size_t length = strlen(text);
    return repaired(text, &length, false);
}
