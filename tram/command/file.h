/* Files: finds them, and runs the commands in them. Each function that fails has reported why. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

typedef struct Files {
    VECTOR(const Source *) reading;   /* outermost first */
    VECTOR(const char *) folders;     /* where else files are looked for */
    VECTOR(const char *) directories; /* that of `cd` last, after those that `pushd` has saved */
    Map features;                     /* the names that were provided or required */
    VECTOR(const Source *) read;      /* those that were asked for, if their language has a use for that */
    struct Indexer *indexer;          /* for each of them; may be NULL */
    bool quit;                        /* no more of any of them is to be read */
} Files;

/* Runs a copy of the text, as if it were the file at `path`. */
bool run_text(Tram *tram, const char *path, const char *text, size_t length);
/* `name` is looked for beside the file that `place` is in, with or without a suffix. */
bool run_file(Tram *tram, const char *name, Place place);
/* The same, unless a file of that name and text has been run. */
bool run_file_once(Tram *tram, const char *name, Place place);
bool file_exists(Tram *tram, const char *name, Place place);
/* Finds a file in the same way, but only reads it. NULL if it cannot. */
const Source *load_file(Tram *tram, const char *name, Place place);
/* The path that a name means after the `cd` commands so far. */
const char *path_from_directory(const Tram *tram, const char *name);

bool run_input(Tram *tram, const Command *command);
/* CafeInMaude's `load`, which looks in the working folder first. */
bool run_load(Tram *tram, const Command *command);
bool run_require(Tram *tram, const Command *command);
bool run_provide(Tram *tram, const Command *command);
bool run_change_directory(Tram *tram, const Command *command);
bool run_quit(Tram *tram, const Command *command);
