#include "tram/support/diagnostic.h"

#include <stdio.h>

enum { MESSAGE_SIZE = 1024 };

static void locate(TramDiagnostic *diagnostic, Place place)
{
    const char *at = place.source->text + place.offset, *line = place.source->text;
    diagnostic->file = place.source->path;
    diagnostic->line = diagnostic->column = 1;
    for (const char *next = line; next < at; next++) {
        if (*next == '\n' || (*next == '\r' && next[1] != '\n')) {
            diagnostic->line++;
            diagnostic->column = 1;
            line = next + 1;
        } else if ((*next & 0xc0) != 0x80) {
            diagnostic->column++;
        }
    }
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
