/* What the `tram` command needs of an engine beyond tram.h, for its prompt and for `tram check`. */
#pragma once
#include "tram/tram.h"

/* The names of the languages, from 0 up to the first NULL. */
const char *dialogue_language_at(size_t index);
/* The name of the language that the path's suffix means, or NULL. */
const char *dialogue_language_of(const char *path);
/* Whether the language, which tram must read, can be typed at a prompt. */
bool dialogue_has_commands(const char *language);
/* Whether the path has a suffix that specifications have. */
bool dialogue_is_specification(const char *path);

/* From now on the engine reduces nothing, and goes on after an error. Only diagnostics tell of one. */
void tram_only_check(Tram *tram);
/* The check also looks for the faults of proof scores, and reduces their assumptions to that end. */
void tram_audit(Tram *tram);
/* After the last file: warns of the cases and equations that are missing. */
bool tram_conclude_audit(Tram *tram);

/* These are for between two commands, and change nothing for a later one. */

/* Of the selected module or the open passage. NULL if there is none. */
const char *dialogue_title(const Tram *tram);
/* Whether the latest text said `quit`. */
bool dialogue_has_ended(const Tram *tram);
/* Whether more lines could belong to the last command of the text. `name` tells its language, as in tram_run_text. */
bool dialogue_awaits_more(Tram *tram, const char *name, const char *text);

/* A name may come more than once, and is valid only during the call. */
typedef void NameTaker(void *context, const char *name);
/* The user's modules and views, and the standard modules. */
void dialogue_list_modules(Tram *tram, const char *name, NameTaker *take, void *context);
/* The words of the text, and the sorts, variables and operators' words of the selected module and those it names. */
void dialogue_list_words(Tram *tram, const char *name, const char *text, NameTaker *take, void *context);
