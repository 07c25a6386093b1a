/* Explanations: why a phrase has no reading, or more than one. */
#pragma once
#include "tram/syntax/chart.h"

/* Whether the mistake is not in the term: a period is missing, which it reports, or a declaration was lost. */
bool explain_elsewhere(Chart *chart);
/* `separators` lists tokens that are in order even if the grammar lacks them. It may be NULL. */
void explain_failure(Chart *chart, const char *separators);
void explain_clash(const Chart *chart, const Clash *clash);
/* Notes that show the two readings. */
void note_readings(const Chart *chart, const Ambiguity *ambiguity);
void warn_of_ambiguity(const Chart *chart, const Ambiguity *ambiguity);
