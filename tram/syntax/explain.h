/* Explanations: why a phrase has no reading, or more than one. */
#pragma once
#include "tram/syntax/chart.h"

/* Whether the mistake is not in the term: a period is missing, which it reports, or a declaration was lost. */
bool explain_elsewhere(Chart *chart);
/* `separator` is a token that is in order even if the grammar lacks it, or NULL. */
void explain_failure(Chart *chart, Name separator);
void explain_clash(const Chart *chart, const Clash *clash);
/* Notes that show the two readings. */
void note_readings(const Chart *chart, const Ambiguity *ambiguity);
