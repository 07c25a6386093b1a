/* The table of commands: what runs each kind, and all that the rest of the engine needs to know of it. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

/* Returns false, having reported why, if the command fails. */
typedef bool CommandRunner(Tram *tram, const Command *command);

/* Which engines run a command when several share a text: see span.c. */
typedef enum {
    AUDIENCE_ALL,          /* later sections may depend on it */
    AUDIENCE_PASSAGE,      /* all but those that skip the passage that it is in */
    AUDIENCE_PARTICIPANTS, /* all but those that skip its section */
    AUDIENCE_OWNER         /* only the one that writes its section's transcript */
} Audience;

typedef struct {
    CommandRunner *run;
    CommandRunner *check; /* what `tram check` runs instead; NULL for the same */
    /* What an engine outside the audience runs, if a later `$$term` could tell. NULL for nothing. */
    CommandRunner *remember;
    CommandRunner *prepare; /* what every engine runs first, in a language that selects its subjects; may be NULL */
    Audience audience;
    bool begins_span;
    bool has_term;         /* which is read in its subject, or else in the current module */
    bool selects;          /* its subject becomes the current module */
    bool defines;          /* a module or a view */
    bool ends_calculation; /* the term that `apply` rewrites is forgotten */
    bool runs_file;        /* and each command of that has a budget of its own */
} CommandInfo;

const CommandInfo *command_info(const Command *command);
/* Of the module or the view that the command defines. NULL if there is none. */
Name command_defined_name(const Command *command);
/* Runs it in this engine, or checks it, within its budget. */
bool run_command(Tram *tram, const Command *command);
