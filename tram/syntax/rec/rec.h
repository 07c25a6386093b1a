/* The reader of REC, the format of the Rewrite Engines Competition, in its 2017 form and in merc's dialect.
 *
 * A file and all that it includes make one module, whose operators are eager. Each goal is a reduction in it. */
#pragma once
#include "tram/syntax/draft.h"

/* Each function that fails has reported why. */
typedef struct {
    const TramHost *host;
    Names *names;
    void *context;
    /* The file that `name` means where it stands, or NULL. */
    const Source *(*load)(void *context, Word name);
    bool (*run)(void *context, const Command *command);
} RecClient;

/* Goals are run as they are read, so that thousands of them take no more memory than one. */
bool rec_read(const RecClient *client, const Source *source);
