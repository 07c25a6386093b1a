/* Spreading: the leader's part in a search that goes on over several ranks, a level at a time.
 *
 * Invariant: it reports the solutions of a lone search, in the same order, and ends with the same totals. */
#pragma once
#include "tram/search/search.h"
#include "tram/search/solutions.h"
#include "tram/search/spread/muster.h"

/* Takes over a lone search that is about to begin a level, and whose states are all packed. */
SearchEnd spread_search(Tester *tester, Progress *progress, Mustering *mustering);
