/* Maude's commands, and its form of output. Each is a CommandRunner: see command.h. */
#pragma once
#include "tram/command/reduce.h"
#include "tram/command/session.h"
#include "tram/syntax/draft.h"

/* `continue` and `show search graph` run the latest `rewrite` or `search` again. It is pure, so it goes the same way.
 */
typedef struct Resumable {
    Command command;      /* its first bound counts from the start */
    const Module *module; /* that was selected */
    size_t shown;         /* the solutions or steps that earlier runs accounted for */
    bool follows_rewrite; /* the one before was a `rewrite` or a `frewrite` in the same module */
    /* Of the run under way. */
    double start;
    size_t solutions;
    struct Graph *graph;
} Resumable;

/* Every engine runs these two, whichever runs the command. */
bool note_resumable(Tram *tram, const Command *command);
bool extend_resumable(Tram *tram, const Command *command);

bool run_normalise(Tram *tram, const Command *command);
bool run_rewrite(Tram *tram, const Command *command);
bool run_continue(Tram *tram, const Command *command);
bool run_search(Tram *tram, const Command *command);
bool run_search_graph(Tram *tram, const Command *command);
bool run_matchers(Tram *tram, const Command *command);
bool run_display(Tram *tram, const Command *command);
bool run_switch(Tram *tram, const Command *command);
bool run_read(Tram *tram, const Command *command);
/* What `tram check` does with a `search` or a `match`. */
bool check_problem(Tram *tram, const Command *command);

/* What the files of this folder share. */

/* The two sides and the condition of a `search` or a `match`. */
typedef struct {
    Selection subject;
    const char *arrow;
    const Axiom *written;
    const Pattern *term, *pattern, *condition; /* ready to be matched; the last may be NULL */
} Problem;

typedef struct {
    Term result; /* only to be printed; TERM_NONE in an engine that only helps */
    uint64_t rewrites;
    double seconds;
    const char *sort;
} Outcome;

/* For a trace, or for the `print` attribute, if either is on. */
void watch_next_reduction(Tram *tram, const Module *module, const Pattern *input);
/* `shown` is the input as the host is told of it. */
Outcome reduce_input(Tram *tram, Selection subject, const Pattern *input, const Pattern *shown);
bool read_problem(Tram *tram, const Command *command, Problem *problem);
void echo_problem(Tram *tram, const Command *command, const Problem *problem);
/* A bound as an argument. None is negative. */
const Pattern *pattern_of_bound(size_t bound);
/* Writes the echo up to its term, and returns whether the rest is wanted too. */
bool begin_echo(Tram *tram, const Command *command, Selection subject);
/* Has the host show all so far, since the answer may take long. */
void end_echo(Tram *tram, bool begun);
void print_rewrites(Tram *tram, uint64_t rewrites, double seconds);
void print_substitution(Tram *tram, const Assignment *assignments, size_t count);
void print_path(Tram *tram, Path path);
void print_path_labels(Tram *tram, Path path);
/* Searches again, and shows only the solutions that are new. */
bool continue_search(Tram *tram, Resumable *resumable);
