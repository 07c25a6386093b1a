/* The reader of REC, the format of the Rewrite Engines Competition, in its 2017 form and in merc's dialect.
 *
 * A file and all that it includes make one module, whose operators are eager. Each goal is a reduction in it. */
#pragma once
#include "tram/syntax/draft.h"

extern const Language rec_language;
