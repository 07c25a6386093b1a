#include "cli/memory.h"

#include "cli/ending.h"

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

void *need(void *block)
{
    if (!block)
        errx(EXIT_MEMORY, "error: out of memory");
    return block;
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return need(length < 0 ? NULL : text);
}

static char *mended(const char *text, bool keeps_controls)
{
    size_t length = strlen(text), used = 0;
    uint8_t *clean = need(calloc(3 * length + 1, 1));
    for (size_t at = 0; at < length;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, length - at);
        used += (size_t)u8_uctomb(clean + used, keeps_controls || !uc_is_cntrl(character) ? character : 0xfffd, 4);
    }
    return (char *)clean;
}

char *as_unicode(const char *text)
{
    return mended(text, true);
}

char *printable(const char *text)
{
    return mended(text, false);
}

FILE *buffer_open(Buffer *buffer)
{
    return buffer->stream = need(open_memstream(&buffer->text, &buffer->length));
}

char *buffer_close(Buffer *buffer, bool wanted)
{
    need(fclose(buffer->stream) == 0 ? buffer->text : NULL);
    if (!wanted)
        free(buffer->text);
    return wanted ? buffer->text : NULL;
}
