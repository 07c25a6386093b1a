/* The session: the selected module and the open passage, and the commands that change them or define modules.
 *
 * Invariant: `current` holds all that an open passage has declared, except what is still in `pending`. Whatever looks
 * at the current module flushes that first. Each function that returns false has reported why. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

typedef struct {
    Module *module; /* NULL if there is none */
    const char *title;
    const ModuleExpression *expression; /* that gave it; may be NULL */
    bool stale;                         /* it uses a module that has been defined again */
} Selection;

typedef struct {
    bool open;
    bool lasting;     /* what it declares stays in the module */
    Selection before; /* what `close` goes back to */
    const Module *opened;
    ModuleDraft pending;
    struct LastResult *last_result;
    const struct Inspection *inspection;
} Passage;

typedef struct Session {
    Selection current;
    bool selection_lost; /* see check.h */
    Passage passage;
    const struct Inspection *inspection; /* see explore/inspect.c */
    struct Resumable *resumable;         /* see maude/commands.h; may be NULL */
    ModuleDraft spare;                   /* holds only arrays for the next passage to use again */
} Session;

/* Makes a layer of what is pending, which becomes the current module. */
bool flush_passage(Tram *tram);
/* Whether the expression is `%` or `%M`, and so means the open passage. */
bool names_passage(const Tram *tram, const ModuleExpression *expression);
/* Evaluates a stale selection again. */
bool refresh_selection(Tram *tram);
/* The module that a command is about. */
bool choose_subject(Tram *tram, const Command *command, Selection *subject);
/* The selection that holds outside any passage. */
Selection *outer_selection(Tram *tram);

bool run_select(Tram *tram, const Command *command);
bool run_open(Tram *tram, const Command *command);
bool run_close(Tram *tram, const Command *command);
bool run_declaration(Tram *tram, const Command *command);
bool run_module(Tram *tram, const Command *command);
bool run_view(Tram *tram, const Command *command);
bool run_reset(Tram *tram, const Command *command);
