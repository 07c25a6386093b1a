/* Speculations: what an optimised plan assumes without proof, because it is nearly always so.
 *
 * The code that would run if one were false says so instead. The reduction then
 * starts again, under a plan that does without it. Machines that share a reduction must make the same ones. */
#pragma once
#include <stdint.h>

enum {
    /* The test of every `if`, `and-also` and `or-else` gives true or false.
     *     op c : -> Bool
     *     red if c then a else b fi .      stays as it is, with a and b unreduced */
    SPECULATE_DECIDED = 1,

    /* Arithmetic is given numerals, wherever the standard equation for other terms would raise a sort.
     *     op n : -> Nat
     *     red in INT : s n .               is read as a NzNat, but gives the Nat `1 + n` */
    SPECULATE_NUMERALS = 2,

    /* An operator that has equations is always rewritten, unless it is declared a constructor: see constructors.c.
     *     eq head(cons(X, L)) = X .
     *     red head(nil) .                  stays as it is */
    SPECULATE_COMPLETE = 4,

    SPECULATE_ALL = SPECULATE_DECIDED | SPECULATE_NUMERALS | SPECULATE_COMPLETE,

    /* A search makes this one, and not a plan: that it can go on as it has spread. See tram/search/spread/muster.h. */
    SPECULATE_SPREAD = 8
};

/* A set of them. */
typedef uint32_t Speculations;
