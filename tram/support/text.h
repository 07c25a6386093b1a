/* A growing string, and the table that makes equal names one pointer. */
#pragma once
#include "tram/support/memory.h"

#include <stdarg.h>
#include <string.h>

/* A zeroed Text is empty. With a `drain`, a long text is handed on in parts and not kept. */
typedef struct Text {
    char *bytes;
    size_t length, capacity;
    void (*drain)(void *context, const char *bytes, size_t length);
    void *context;
} Text;

void text_reserve(Text *text, size_t more);
void text_flush(Text *text);
/* Terminated, and valid until the text changes. */
const char *text_string(Text *text);
/* For a host: as text_string, but with TRAM_NUL for each NUL within the text. */
const char *text_for_host(Text *text);
/* A copy of at most `limit` bytes, in whole characters, with `...` if there were more. */
const char *text_abridged(Text *text, size_t limit);
__attribute__((format(printf, 2, 3))) void text_format(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_format_list(Text *text, const char *format, va_list arguments);
__attribute__((format(printf, 1, 2))) const char *format_string(const char *format, ...);

static inline void text_append(Text *text, const void *bytes, size_t length)
{
    if (text->length + length >= text->capacity)
        text_reserve(text, length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static inline void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

/* An interned string: two names from one table are equal exactly when they are the same pointer. */
typedef const char *Name;

typedef struct {
    struct NameBucket *buckets;
    size_t count, capacity;
    Name *characters; /* those of one byte, by that byte */
    bool sparing;     /* a literal that is no name yet is only copied, so that endless input does not fill the table */
} Names;

Name name_of_bytes(Names *names, const char *bytes, size_t length);
Name name_of(Names *names, const char *string);
/* One name for a word, whether its accents are typed as part of their letters or after them. */
Name name_of_word(Names *names, const char *bytes, size_t length);

/* Of the space outside ASCII, such as a no-break space or a byte order mark, that `text` starts with; or 0. */
size_t wide_space_length(const char *text);

static inline bool spells(const char *name, const char *string)
{
    return name[0] == string[0] && strcmp(name, string) == 0;
}
