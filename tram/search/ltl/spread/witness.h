/* Witnesses: an accepted run through what pruning has left, which the leader finds by asking the members its way.
 *
 * It walks backwards. One lap goes back to an arc that keeps each promise in turn, and to one that takes each fairness
 * if there is any behind it. If there is none, no vertex behind it enables that fairness either. Laps go on until one
 * begins where another did, and those in between are an accepted cycle. */
#pragma once
#include "tram/search/ltl/lasso.h"
#include "tram/search/ltl/spread/builder.h"

/* On the leader. The states of the lasso are entered in its own system. */
Lasso witness_find(Builder *builder, const uint64_t *left, System *system);
/* On every other member. It answers until the exchange is closed. */
_Noreturn void witness_serve(Builder *builder, const uint64_t *left);
