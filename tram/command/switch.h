/* `set`: CafeOBJ's and OBJ3's switches. Those that cannot change an answer are accepted, and have no effect.
 *
 * Those that bear on how modules are built are in the Library. */
#pragma once
#include "tram/command/state.h"
#include "tram/syntax/draft.h"
#include "tram/syntax/printer.h"

typedef struct Switches {
    bool auto_context;       /* a command selects the module that it defines or is about */
    bool reduces_conditions; /* those of the equations that `apply` is given */
    bool trace, trace_whole;
    Style style;                                         /* of OBJ3's answers */
    bool hides_timing, hides_statistics, hides_commands; /* Maude's `set show` */
    bool obeys_print, joins_printed_lines;               /* and its `set print attribute` */
    bool keeps_rules;                                    /* and `set clear rules off`, which is only warned of */
} Switches;

bool run_set(Tram *tram, const Command *command);
