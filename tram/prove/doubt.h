/* Doubts: the steps of a reduction that hold for an unknown, but not for every value that it stands for.
 *
 * `n == 0` is false merely because n is not spelt `0`. So it is with the other hazards of program/hazard.h, and with a
 * search that finds nothing. CITP's users rely on these, so there they are listed and not refused. */
#pragma once
#include "tram/prove/goal.h"

/* What a module holds that could raise a doubt. */
typedef struct {
    bool has_tests;
    Map defaults;  /* its equations that are */
    Map generated; /* the sorts whose values are literals, or are made by `constr` operators */
} Hazards;

/* Of the goal's origin. */
const Hazards *hazards_of(Goal goal);
/* Whether a normal form with this top stands for a value that nothing names, as `limit` does after
 * `op limit : -> Nat`. In a sort that is not generated each such term is a value of its own, except in a parameter. */
bool is_unspecified(const Hazards *hazards, const Pattern *term);

/* The first in the term's reduction, which is made again under watch if need be. NULL if it has none. */
const char *doubt_of(const Hazards *hazards, Goal goal, const Pattern *term, Mode mode);
