/* Delivery: how Maude's `frewrite` is fair to the objects and messages in a term whose operator is `config`. */
#pragma once
#include "tram/search/turns.h"

bool is_configuration(const Store *store, Term term);
/* Makes one round in the reduced configuration in a root slot, which is then yet to be reduced. Returns whether any
 * transition applied. */
bool deliver_messages(Rewriter *rewriter, Term *configuration);
