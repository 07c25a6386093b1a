#include "tram/support/diagnostic.h"

#include "tram/support/indexer.h"

#include <stdio.h>

enum { MESSAGE_SIZE = 1024 };

static bool ends_line(const char *byte)
{
    return *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
}

static unsigned column_of(const char *line, const char *at)
{
    unsigned column = 1;
    for (; line < at; line++)
        column += (*line & 0xc0) != 0x80;
    return column;
}

Location place_locate(Place place)
{
    Source *source = (Source *)place.source;
    if (!source->lines.count) {
        __typeof__(source->lines) lines = {0};
        for (size_t offset = 0; offset <= source->length; offset++)
            if (!offset || ends_line(source->text + offset - 1))
                PUSH(lines, offset);
        source->lines = lines;
    }
    size_t line = 0;
    for (size_t count = source->lines.count; count > 1; count -= count / 2)
        if (source->lines.items[line + count / 2] <= place.offset)
            line += count / 2;
    return (Location){(unsigned)line + 1,
                      column_of(source->text + source->lines.items[line], source->text + place.offset)};
}

/* As place_locate, but without the table of lines, which there may be no memory for. */
static void locate(TramDiagnostic *diagnostic, Place place)
{
    const char *at = place.source->text + place.offset, *line = place.source->text;
    diagnostic->file = place.source->path;
    diagnostic->line = 1;
    for (const char *next = line; next < at; next++) {
        if (ends_line(next)) {
            diagnostic->line++;
            line = next + 1;
        }
    }
    diagnostic->column = column_of(line, at);
    diagnostic->source_line = line;
    diagnostic->source_line_length = strcspn(line, "\r\n");
}

/* Allocates nothing, for it also reports that memory has run out. */
__attribute__((format(printf, 4, 0))) static void report(const TramHost *host, TramDiagnostic diagnostic, Place place,
                                                         const char *format, va_list arguments)
{
    char message[MESSAGE_SIZE];
    if (vsnprintf(message, sizeof message, format, arguments) >= MESSAGE_SIZE)
        memcpy(message + MESSAGE_SIZE - sizeof "...", "...", sizeof "...");
    diagnostic.message = message;
    if (place.source)
        locate(&diagnostic, place);
    if (indexer_at(place))
        indexer_at(place)->reported = place;
    host->diagnose(host->context, &diagnostic);
}

#define REPORT(...)                                                                                                    \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    report(host, (TramDiagnostic){__VA_ARGS__}, place, format, arguments);                                             \
    va_end(arguments)

bool report_error(const TramHost *host, Place place, const char *format, ...)
{
    REPORT(TRAM_ERROR, .status = TRAM_FAILED);
    return false;
}

void report_error_list(const TramHost *host, Place place, const char *format, va_list arguments)
{
    report(host, (TramDiagnostic){TRAM_ERROR, .status = TRAM_FAILED}, place, format, arguments);
}

void report_warning(const TramHost *host, Place place, const char *format, ...)
{
    REPORT(.severity = TRAM_WARNING);
}

void report_note(const TramHost *host, Place place, const char *format, ...)
{
    REPORT(.severity = TRAM_NOTE);
}

TramStatus report_limit(const TramHost *host, TramStatus status, Place place, const char *format, ...)
{
    REPORT(TRAM_ERROR, .status = status);
    return status;
}
