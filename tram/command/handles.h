/* Handles: what a host holds. They live outside the collector's heap, and are its roots until they are released. */
#pragma once
#include "tram/command/state.h"
#include "tram/module/module.h"

typedef struct Handle {
    Tram *tram;
    Module *module;
    union {
        void *object;
        struct Handle *next_free;
    };
    bool lent;   /* to a callback, so releasing it does nothing */
    SortId sort; /* of a result, which memberships may put below its pattern's; else SORT_UNIVERSAL */
} Handle;

typedef struct HandleChunk HandleChunk;

typedef struct Handles {
    HandleChunk *newest;
    Handle *free;
    const void *latest;            /* what the latest call made, until a handle holds it */
    Map spellings, operator_names; /* from an operator's Name to its spelling, and back */
} Handles;

/* NULL, after a report, if there is no memory. */
void *handle_new(Tram *tram, Module *module, const void *object);
void handles_free(Handles *handles);
