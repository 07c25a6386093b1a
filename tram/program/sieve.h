/* Sieves: which of an operator's rules could apply, to judge by the top of each argument.
 *
 * For an argument and a top, which is a symbol with a sort, a sieve has the set of the rules that allow it. The set is
 * found when that top is first met, so a sieve costs nothing to make, where a net must be compiled whole.
 *
 *     0   eq f(a, Y:Nat) = ...       f(b, 1):   b allows       1 2
 *     1   eq f(b, Y:Str) = ...                  1 allows     0   2
 *     2   eq f(X, Y:Nat) = ...                  so only rule 2 is tried
 *
 * A row is a rule, or one of the two orders of a rule on an operator that commutes. */
#pragma once
#include "tram/program/rule.h"

typedef struct {
    const Symbol *symbol;
    Rules rules; /* a NULL among them allows anything */
    unsigned orders;
    Map *sets; /* for each argument: top to bits, by row */
} Sieve;

/* The symbol must not combine its arguments, or reduce them on demand. */
Sieve sieve_of(const Symbol *symbol, Rules rules);
/* The first row from `row` on that allows the arguments, or SIZE_MAX. */
size_t sieve_next(const Sieve *sieve, const Store *store, const Term *arguments, size_t row);
/* The same question for one rule, without a sieve. */
bool rule_allows(const Store *store, const Rule *rule, const Term *arguments);
