/* Completion: the names that the word before the cursor may be the start of. */
#pragma once
#include "tram/tram.h"

typedef struct {
    const char *word; /* the end of the text */
    char **names;     /* in order, each once */
    size_t count;
    char *addition; /* what they all go on with; after a lone name, a space too */
} Completion;

/* `text` is the entry up to the cursor. */
Completion completion_of(Tram *tram, const char *text);
/* In columns, below the line that is being typed. */
void completion_show(const Completion *completion);
void completion_free(Completion *completion);
