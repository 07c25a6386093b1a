/* Misses: how near a rule came to rewriting a term, and what stopped it. */
#pragma once
#include "tram/machine/service.h"

typedef struct {
    const Axiom *axiom;
    unsigned mismatches; /* the places where the left side differs; 0 if it matches */
    unsigned fits;       /* those where it agrees */
    const char *reason;
} Miss;

/* The term is in a root slot, and has the rule's symbol on top. The rule's condition may be reduced. */
Miss miss_of(Machine *machine, const Rule *rule, const Term *subject);
/* For qsort: the nearest first. */
int miss_compare(const void *left, const void *right);
