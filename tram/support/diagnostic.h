/* Places in source text, and the reports that point at them. */
#pragma once
#include "tram/support/language.h"
#include "tram/support/text.h"
#include "tram/tram.h"

typedef struct Source {
    const char *path;
    const char *text; /* terminated, though it may hold other zero bytes */
    size_t length;
    bool standard; /* one of the modules that are compiled in */
    const Language *language;
    VECTOR(size_t) lines;    /* where each starts; place_locate fills it in */
    struct Indexer *indexer; /* may be NULL; see indexer.h */
} Source;

/* The bytes from `offset` up to `end`. A zeroed Place is nowhere. */
typedef struct {
    const Source *source;
    size_t offset, end;
} Place;

/* The empty place between two bytes. */
static inline Place place_at(const Source *source, size_t offset)
{
    return (Place){source, offset, offset};
}

/* The language of the modules that are named or defined there. */
static inline const Language *language_at(Place place)
{
    return place.source->language->module_language;
}

typedef struct {
    unsigned line, column; /* from 1 */
} Location;

/* Of its start. It takes no longer for the last line of a file than for the first. */
Location place_locate(Place place);

/* Returns false, so that a reader can report and give up in one statement. */
__attribute__((format(printf, 3, 4))) bool report_error(const TramHost *host, Place place, const char *format, ...);
__attribute__((format(printf, 3, 0))) void report_error_list(const TramHost *host, Place place, const char *format,
                                                             va_list arguments);
__attribute__((format(printf, 3, 4))) void report_warning(const TramHost *host, Place place, const char *format, ...);
__attribute__((format(printf, 3, 4))) void report_note(const TramHost *host, Place place, const char *format, ...);
/* An error that is not the input's fault. Returns `status`. */
__attribute__((format(printf, 4, 5))) TramStatus report_limit(const TramHost *host, TramStatus status, Place place,
                                                              const char *format, ...);
