#include "cli/memory.h"

#include "cli/ending.h"

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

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
