/* The ledger: what has been proved so far in a run, and on which lemmas each proof rests.
 *
 * Invariant: no proofs in it make a circle, unless every link of that is a step of induction on one sort that uses the
 * next invariant at the state before. Such a circle is one simultaneous induction. */
#pragma once
#include "tram/prove/generate/obligation.h"

typedef struct Theorem Theorem;

typedef struct {
    VECTOR(Theorem *) theorems; /* in the order of their first requests */
} Ledger;

/* The entry for what the request claims, which is made if there is none. */
Theorem *ledger_theorem(Ledger *ledger, const Request *request, Obligations obligations);
/* Marks in `barred` the lemmas whose use by this attempt would make a bad circle, and returns whether there is one. */
bool ledger_bars(const Ledger *ledger, const Request *request, const Attempt *attempt, bool *barred);
/* `number` is that of the obligation. A worse attempt than an earlier one changes nothing. */
void theorem_record(Theorem *theorem, const Request *request, size_t number, const Attempt *attempt);
/* Whether every obligation is closed, given the lemmas. */
bool theorem_is_closed(const Theorem *theorem);
/* The names of the obligations on which no attempt has been made, or "". */
const char *theorem_untried(const Theorem *theorem);
void ledger_summarise(const Ledger *ledger, Text *text);
