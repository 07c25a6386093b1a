/* Users' text made safe for an output that must be UTF-8. The caller frees each copy. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

static inline bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A copy in which TRAM_NUL is a NUL again, and any other byte that is not UTF-8 is U+FFFD. Updates `length`. */
char *as_unicode(const char *text, size_t *length);
/* The same, but each control character is U+FFFD too. */
char *printable(const char *text);
