/* A passage of a proof score, as an audit sees it at one of its reductions. */
#pragma once
#include "tram/prove/goal.h"

typedef struct {
    Module *opened;
    Module *module; /* with all that the passage has declared so far */
    Place place;    /* of the reduction */
    const Pattern *term;
} Reduced;

/* Its layers, from the first. */
Modules passage_layers(const Reduced *reduced);
/* Its equations, in the order in which they were written. */
Assumptions passage_equations(const Reduced *reduced);
