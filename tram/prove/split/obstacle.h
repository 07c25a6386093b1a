/* Obstacles: why no equation rewrote a term, where a split could change that. */
#pragma once
#include "tram/prove/split/case.h"

/* At most one of the two is set. */
typedef struct {
    const Pattern *question; /* a formula in normal form, neither true nor false, on which some equation waits */
    const Pattern *result;   /* what a default makes of the term, since no other can ever apply */
} Obstacle;

/* The conditions that are still open, of the equations whose left sides match the term. */
Patterns open_conditions(Workspace *space, const Case *given, const Pattern *term);
/* For a term whose operator has a default. With `trusting`, an equation that no split could rule out is
 * passed over all the same, and that raises a doubt. */
Obstacle otherwise_obstacle(Workspace *space, const Case *given, const Pattern *term, bool trusting);
