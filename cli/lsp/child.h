/* A child process that is answering a question. See question.h. */
#pragma once
#include "cli/lsp/question.h"
#include "cli/lsp/wire.h"

#include <sys/types.h>

typedef struct {
    pid_t process; /* 0 if there is none */
    int descriptor;
    Inflow output;
} Child;

/* False, with errno, if there can be no process. It is ended after `seconds`, unless that is 0. */
bool child_start(Child *child, Answerer *answer, Question question, double seconds);
/* For when its descriptor is ready. Returns whether it has more to say. */
bool child_listen(Child *child);
/* Ends it, if it is still at work. Returns an object with its `answer` and any `warning`, or else why it `failed`. */
json_t *child_end(Child *child);
