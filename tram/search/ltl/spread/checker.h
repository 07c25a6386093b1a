/* A model check on several ranks. All build the product together, and prune it each time that it has doubled.
 *
 * That is breadth first, and so slow to reach a long counterexample in a wide space. So the leader keeps the product
 * that it began alone, with its depth-first walks, and gives that a small share of its time. */
#pragma once
#include "tram/search/ltl/verdict.h"
#include "tram/search/spread/muster.h"

/* On the leader, once mustering is due. `arguments` are those of `symbol`, which is `modelCheck`. The verdict is open
 * if so many more ranks have come that it is best to begin again with them. */
Verdict check_on_ranks(Mustering *mustering, const Symbol *symbol, const Term *arguments, Product *lone, Lasso *lasso);
/* For a Driver. */
void check_take_part(Machine *machine, Exchange *exchange);
