/* The history of entries, kept from one prompt to the next in $XDG_STATE_HOME/tram/history. */
#pragma once
#include <histedit.h>

/* With what was saved. libedit's history_end closes it. */
History *history_open(void);
/* Saves the entry at once, unless it is blank. Where nothing can be written, it lasts only as long as the prompt. */
void history_add(History *entries, const char *entry);
