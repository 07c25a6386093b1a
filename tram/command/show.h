/* `show` and `describe`: modules, their parts, and the path that a search took. */
#pragma once
#include "tram/command/state.h"
#include "tram/search/report.h"
#include "tram/syntax/draft.h"

bool is_show_path(const Command *command);
/* These two are for a `show path`. False, after a report, if the latest search has no such state. */
bool find_shown_path(Tram *tram, const Command *command, Path *path);
bool shows_only_labels(const Command *command);

bool run_show(Tram *tram, const Command *command);
