/* Caution: a module that rewrites as the user's does, but takes no step that holds only for a fresh constant.
 *
 * A fresh constant stands for any value. Yet `p == q` is false merely because the two are spelt differently, and an
 * `owise` equation fires on `f(p)` merely because no other matches. So in the cautious module
 *
 *     p == q          becomes `p = q`, which stays as it is until a case decides it
 *     a default       never fires; obstacle.h applies it where no value of the constants would match another equation
 *     p :is Nonce     is answered as ever, but raises a doubt; so do the search predicates and their like */
#pragma once
#include "tram/prove/doubt.h"

typedef struct Caution {
    Goal plain, cautious;
    const Hazards *hazards;
    Map otherwise;     /* Symbol to its defaults, as Assumptions in their order, in the cautious signature */
    Map memberships;   /* the symbols whose `owise` only ends a search in a bag, and which have equations without it */
    bool compares;     /* the user's equations have an `==` or an `=/=` */
    const char *doubt; /* the latest step that may not hold for every value; whoever asks clears it first */
    size_t nodes_seen; /* by the tests of the reduction under way, which is given up if they are too many */
    /* While this is set, `==` is decided as in the user's module, and the two sides of each that should not have been
     * are added here. Nothing may be concluded from such a reduction. */
    Patterns *hasty;
} Caution;

/* `claims` are the terms that will be reduced. The module must have BOOL. */
Caution *caution_new(Library *library, Module *module, Patterns claims);
/* Whether it is known outright: it has no unknown, and nothing in it waits for an equation. */
bool caution_is_value(const Caution *caution, const Pattern *term);
/* Whether the term has the same operator on top whatever the unknowns are, and no other operator can equal that. */
bool caution_is_rigid(const Caution *caution, const Pattern *term);
