/* Runs reductions, and writes them and their searches into the transcript as their language does. */
#pragma once
#include "tram/command/engine.h"
#include "tram/command/session.h"
#include "tram/search/predicate.h"

/* The command's term. NULL, after a report, if it has no reading. */
const Pattern *read_input(Tram *tram, const Command *command, Selection *subject);
/* The same for a command that only reports, in a module that it has chosen: the report is a warning. */
const Pattern *read_mildly(Tram *tram, Selection subject, Phrase phrase);
/* A term and its sort, on a line of the transcript. */
void print_line(Tram *tram, const Signature *signature, Term term);
/* CafeOBJ's line after an answer. The times are in seconds. */
void print_statistics(Tram *tram, double parsing, double reducing, uint64_t rewrites);
/* Has the host show all of the transcript so far. */
void show_now(Tram *tram);
/* Shows what is about to be reduced, and has the host show all so far. */
void announce(Tram *tram, const char *verb, Selection subject, const Pattern *input);
SearchListener search_reporter(Tram *tram);

/* Makes a reduction, and writes all of it. `parsing` is in seconds. Returns what the reducer does. */
Term show_reduction(Tram *tram, Selection subject, const Pattern *input, Mode mode, Reducer reducer, double parsing);
/* `red`, `exec` and `bred`. */
bool run_reduction(Tram *tram, const Command *command);
/* Reads the term of a reduction that this engine does not make, and remembers it for `$$term`. */
bool note_reduction(Tram *tram, const Command *command);
bool run_parse(Tram *tram, const Command *command);
