/* An engine's state, and the commands that work on it.
 *
 * Invariant: `current` holds all that an open passage has declared, except what
 * is still in `pending`. Whatever looks at the current module flushes that first. */
#pragma once
#include "tram/command/engine.h"
#include "tram/command/handles.h"
#include "tram/command/meter.h"
#include "tram/elaborate/library.h"
#include "tram/search/predicate.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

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
} Passage;

typedef struct {
    bool inside;
} Spans;

/* A conditional step, and the term as it is if the condition fails or holds. */
typedef struct {
    const Pattern *before, *after;
} Waiting;

/* The term that OBJ3's `apply` rewrites. While steps are waiting, it is the condition of the last. */
typedef struct {
    Module *module;
    const Pattern *term; /* NULL if there is none */
    VECTOR(Waiting) waiting;
} Calculation;

typedef enum { ACTIVITY_NONE, ACTIVITY_CALL, ACTIVITY_HOST_FUNCTION } Activity;

struct Tram {
    TramHost host;
    RootRange roots; /* this very struct */
    void *end;
    Stack *stack;
    Machine *machine;
    Meter meter;
    TramStatus status;
    Activity activity;
    Fault deferred; /* raised while a function of the host's was running, and again when that returns */
    Handles handles;
    Reducer reducer;
    SpanHooks span_hooks;
    Spans spans;

    Library library;
    Selection current;
    bool selection_lost; /* see check.c */
    Passage passage;
    Calculation calculation;
    VECTOR(const Source *) reading;   /* outermost first */
    VECTOR(const char *) folders;     /* where else files are looked for */
    VECTOR(const char *) directories; /* that of `cd` last, after those that `pushd` has saved */
    Map features;                     /* the names that were provided or required */
    bool quit;
    bool replaying;          /* a reduction is being made again, and has shown its searches already */
    bool auto_context;       /* a command selects the module that it defines or is about */
    bool reduces_conditions; /* those of the equations that `apply` is given */
    bool trace, trace_whole;
    Style style; /* of OBJ3's answers */
    double next_pulse;

    Text transcript;
    Place place; /* of the command under way */
};

/* Each that returns false has reported why. */

typedef bool CommandRunner(Tram *tram, const Command *command);

/* apply.c */
bool run_start(Tram *tram, const Command *command);
bool run_apply(Tram *tram, const Command *command);

/* check.c */
/* After the reader has failed: whether it can go on. If so, the command becomes what is left of it. */
bool check_recover(Tram *tram, Reader *reader, Command *command);
void check_command(Tram *tram, const Command *command, CommandRunner *run);
/* Whether a check does less for the command than a run. If so, `check_query` does that. */
bool is_query(const Command *command);
bool check_query(Tram *tram, const Command *command);

/* command.c */
bool run_command(Tram *tram, const Command *command);
bool flush_passage(Tram *tram);
/* Whether the expression is `%` or `%M`, and so means the open passage. */
bool names_passage(const Tram *tram, const ModuleExpression *expression);
/* Evaluates a stale selection again. */
bool refresh_selection(Tram *tram);
/* The module that a command is about. */
bool choose_subject(Tram *tram, const Command *command, Selection *subject);

/* engine.c */
/* Runs `body` as one call of the host's: on the engine's stack, with a fault reported and its status set. */
bool engine_call(Tram *tram, bool (*body)(Tram *tram, void *argument), void *argument);
/* Whether a call may load or rewrite, which one from a function of the host's may not. */
bool engine_is_free(Tram *tram);

/* event.c: each does nothing unless the host has asked for its kind */
void event_result(Tram *tram, TramEvent event, const Pattern *input, Term result);
void event_solution(Tram *tram, const Solution *solution);
void event_move(void *context, const SearchMove *move);
void event_costs(Tram *tram);
void event_passage(Tram *tram);
void event_pulse(Tram *tram);

/* file.c */
bool run_source(Tram *tram, const char *path, const char *text, size_t length);
/* `name` is looked for beside the file that `place` is in, with or without a suffix. */
bool run_file(Tram *tram, const char *name, Place place);
/* Finds a file in the same way, but only reads it. NULL if it cannot. */
const Source *load_file(Tram *tram, const char *name, Place place);
bool run_require(Tram *tram, const Command *command);
bool run_change_directory(Tram *tram, const Command *command);

/* language.c */
/* Runs all the commands of a text, in its language. */
bool run_text(Tram *tram, const Source *source);
/* By the file's suffix. Failing that, it is that of the file that asks for it, which may be NULL, or the host's. */
const Language *language_of(const Tram *tram, const char *path, const Source *reader);

/* obj3.c */
bool run_obj3_command(Tram *tram, const Command *read);

/* reduce.c */
/* The command's term. NULL if it has none. */
const Pattern *read_input(Tram *tram, const Command *command, Selection *subject);
void print_line(Tram *tram, const Signature *signature, Term term);
/* Shows what is about to be reduced, and has the host show all so far. */
void announce(Tram *tram, const char *verb, Selection subject, const Pattern *input);
bool run_reduction(Tram *tram, const Command *command);
/* Reads the term of a reduction that this engine does not make, and remembers it for `$$term`. */
bool note_reduction(Tram *tram, const Command *command);
bool run_parse(Tram *tram, const Command *command);
SearchListener search_reporter(Tram *tram);

/* show.c */
bool is_show_path(const Command *command);
bool run_show(Tram *tram, const Command *command);

/* span.c */
void spans_notice_search(Tram *tram);
bool spans_skip_passage(const Tram *tram);
bool run_command_in_section(Tram *tram, const Command *command);

/* switch.c */
bool run_set(Tram *tram, const Command *command);

/* trace.c */
void trace_next_reduction(Tram *tram, const Signature *signature);

/* why.c */
bool run_why(Tram *tram, const Command *command);
