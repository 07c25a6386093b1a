/* Turns: one step of Maude's `rewrite` or `frewrite`, at one position.
 *
 * The transitions of one operator take turns: after one has applied, the next is tried first. */
#pragma once
#include "tram/machine/yield.h"

/* Some of an operator's transitions, which take turns among themselves. */
typedef struct {
    const bool *members; /* by the transition's index; NULL for all */
    size_t next;         /* the one to try first */
} Rota;

typedef struct {
    Machine *machine;
    Rota *rotas; /* by symbol */
    uint64_t steps_left;
    int64_t counted; /* how often COUNTER's `counter` has been rewritten */
    Notes holdings;  /* see holds_transitions in rewriter.c */
    Map routes;      /* see rota_for in delivery.c */
    Recall recall;
} Rewriter;

/* Replaces the term in a root slot with a successor by one of the rota's transitions, which are those of its top. That
 * may be yet to be reduced. Returns whether there was one. */
bool rewrite_in_turn(Rewriter *rewriter, Rota *rota, Term *term);
/* The same by a transition that has no operator of its own on top. */
bool rewrite_anywhere(Rewriter *rewriter, Term *term);
/* The same by any transition that applies at the top. It counts as a step. */
bool rewrite_at(Rewriter *rewriter, Term *term);

/* An assoc term of these elements, yet to be reduced. Any may be TERM_NONE. */
Term suspend_elements(Store *store, const Symbol *symbol, const Term *elements, size_t count);
