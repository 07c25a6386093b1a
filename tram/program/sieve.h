/* Sieves: which of an operator's rules could apply, to judge by the top of each argument.
 *
 * For an argument and a top, which is a symbol with a sort, a sieve has the set of the rules that allow it. The set is
 * found when that top is first met, so a sieve costs little to make, where a net must be compiled whole.
 *
 *     0   eq f(a, Y:Nat) = ...       f(b, 1):   b allows       1 2
 *     1   eq f(b, Y:Str) = ...                  1 allows     0   2
 *     2   eq f(X, Y:Nat) = ...                  so only rule 2 is tried
 *
 * A row is a rule, or one of the two orders of a rule on an operator that commutes.
 * The intersection of such sets is the bit-vector search of packet filters (Lakshman and Stiliadis, 1998). */
#pragma once
#include "tram/program/rule.h"

typedef struct {
    const Symbol *symbol;
    Rules rules; /* a NULL among them allows anything */
    unsigned orders;
    size_t rows;
    unsigned sifted;     /* the first so many arguments are looked at */
    struct Mesh *meshes; /* one for each of those */
} Sieve;

/* The symbol must not combine its arguments, or reduce them on demand. */
const Sieve *sieve_new(const Symbol *symbol, Rules rules);
/* The first row from `row` on that allows the arguments, or SIZE_MAX. */
size_t sieve_next(const Sieve *sieve, const Store *store, const Term *arguments, size_t row);
/* Whether a sieve of several rules allows only those arguments that this one's left side matches. */
bool sieve_decides(const Rule *rule);
/* A quick test without a sieve: whether the arguments have the symbols that the rule wants on top. */
bool rule_allows(const Rule *rule, const Term *arguments);
