/* Where the searches of an engine keep their checkpoints, and what they need to know of the engine for that. */
#pragma once
#include "tram/support/diagnostic.h"

/* The engine sets the first three. */
typedef struct CheckpointFolder {
    const char *path;
    const TramHost *host;
    const Place *place; /* of the command under way */
    uint64_t text;      /* a hash of the files so far */
    bool has_told_of_others;
} CheckpointFolder;
