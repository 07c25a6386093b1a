/* Manifests: the small file that makes some logs a checkpoint. It is replaced whole, by a rename, after they are
 * synced. */
#pragma once
#include "tram/program/speculation.h"
#include "tram/search/checkpoint/log.h"
#include "tram/search/search.h"

/* What a checkpoint is good for. */
typedef struct {
    uint64_t release; /* a hash of its name, and of the format */
    uint64_t text;    /* of all the files that the engine had read */
    uint64_t symbols; /* of the signature, whose numbers the states use */
} Provenance;

typedef struct {
    Provenance provenance;
    Standpoint standpoint; /* at the start of a level */
    Speculations failed_speculations;
    LogMarks archives, trails;
    Words solutions; /* the states that were reported after the search had been handed over */
} Manifest;

typedef enum { MANIFEST_READ, MANIFEST_ABSENT, MANIFEST_DAMAGED, MANIFEST_OF_ANOTHER_RELEASE } ManifestState;

uint64_t manifest_release(void);
ManifestState manifest_read(const char *path, Manifest *manifest);
/* Returns 0, or an `errno`. `temporary` is a path in the same folder. */
int manifest_write(const char *path, const char *temporary, const Manifest *manifest);
