/* Strings: literals of UTF-8 that are indexed by character. A byte that is not UTF-8 counts as a character too.
 *
 * None of these calls takes time in proportion to the whole of a long string, averaged over a run of them, unless it
 * must copy its result. They accept a character or an identifier as well. */
#pragma once
#include "tram/term/literal.h"

/* In bytes. A string that is longer than this lies in a buffer that it may share, and may lack a zero at its end. */
enum { SHORT_STRING_LIMIT = 128 };

/* For literal_new. */
Term string_new_long(SortId sort, const char *bytes, size_t length);
/* An equal string whose bytes are followed by a zero. Any other literal is returned as it is. */
Term string_terminated(Term literal);

size_t string_characters(Term string);
/* The byte at which a character starts. `index` may be the count of characters, but no more. */
size_t string_offset(Term string, size_t index);
/* The character that starts at `*offset`, which is moved past it. */
uint32_t string_next(Term string, size_t *offset);
/* The characters from `from` up to `to`. */
Term string_slice(Term string, size_t from, size_t to);
Term string_join(Term left, Term right);
