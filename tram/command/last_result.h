/* CafeOBJ's `$$term`: the result of the last reduction in a module or a passage, or what `parse`, `start` or `apply`
 * left.
 *
 * Only the input is remembered. A reduction is pure, so it is made again if its result is ever asked for. No large
 * result is then kept in vain, and an engine can know the result of a reduction that another rank has made. */
#pragma once
#include "tram/command/explore/apply.h"
#include "tram/command/session.h"
#include "tram/program/mode.h"

/* From now on `$$term` in the module means the normal form of `input` in that mode. */
void remember_reduction(Tram *tram, Selection subject, const Pattern *input, Mode mode);
/* From now on it means this term. */
void remember_term(Tram *tram, Selection subject, const Pattern *term);
/* `$$term`, with the steps by hand that wait on it, for `apply` to change. NULL if there is none. */
Calculation *last_calculation(Tram *tram, Selection subject);
/* If the phrase, which is to be parsed in the module, has `$$term` in it, gives that its value.
 * Returns false, and reports it, if there is none. */
bool bind_last_result(Tram *tram, Selection subject, Phrase *phrase);
