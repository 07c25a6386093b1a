/* Solving: splits a claim into cases until each reduces to true, with the help of lemmas if need be. */
#pragma once
#include "tram/prove/generate/instances.h"

typedef struct {
    Workspace *space;
    const Pattern *claim;
    const Symbol *step; /* see choice.h */
    Lemmas lemmas;
    Patterns terms; /* its constants, and the state that it is about: see instances.h */
    Patterns rests; /* see membership.h */
    bool trusting;  /* see obstacle.h */
} Problem;

/* One passage of the proof: under the facts, `premises implies claim` reduces to `rest`. */
typedef struct {
    Facts facts;
    Premises premises;
    const Pattern *rest;
} Leaf;

/* Invariant: the leaves cover every case between them. */
typedef struct {
    VECTOR(Leaf) leaves;
    size_t open;        /* how many have a rest other than true */
    bool met_otherwise; /* see choice.h */
} Analysis;

/* It always ends, and what it finds depends on the problem alone. */
Analysis solve(Problem problem);
