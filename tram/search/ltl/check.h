/* `modelCheck(S, F)`: whether every run from S satisfies F, by the method of Vardi and Wolper (1986).
 *
 * The negation of F (formula.h) becomes an automaton (automaton.h), which runs beside the system (system.h). A cycle of
 * their product (product.h) that the automaton accepts (components.h) gives a counterexample (lasso.h). */
#pragma once
#include "tram/search/report.h"

/* The two arguments are reduced, and in root slots. Returns true or a counterexample. It keeps the totals, which start
 * as zeros, up to date as it works. */
Term model_check(Machine *machine, const Symbol *symbol, const Term *arguments, const SearchListener *listener,
                 SearchTotals *totals, bool may_spread);
