/* Lisp data, as CafeOBJ prints and reads them, held as JSON values.
 *
 * A list is an array, and so is `nil`. A symbol or a number is a string, with its case folded as Lisp folds it.
 * A Lisp string is {"string": the text with its quotes and escapes}, and a character is {"character": its name}. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* CafeOBJ's own stack gives out not far beyond this. It bounds every recursion in this folder. */
enum { DEPTH_LIMIT = 5000 };

/* NULL at the end of the input, even in mid-datum. A list that lies too deep is read as JSON's null. */
json_t *datum_read(FILE *input);
/* Whether the datum is a list that starts with this symbol. */
bool datum_starts(const json_t *datum, const char *symbol);
/* The name of the symbol at that place in a list, or "" if there is none. */
const char *datum_symbol(const json_t *list, size_t index);

/* Between two `quote` characters: a symbol for '|', and a string for '"'. */
void datum_write_quoted(FILE *output, char quote, const char *text);

#define EACH_DATUM(item, list, first)                                                                                  \
    for (size_t item##_index = (first); item##_index < json_array_size(list); item##_index++)                          \
        for (json_t *item = json_array_get(list, item##_index); item; (item) = NULL)
