/* A workspace: the terms of one proof by cases, and bounded reductions of them.
 *
 * Invariant: the terms that these functions return are *shared*: two that are written alike are one pointer. They are
 * of the signature of the goal's constants, and serve in every case that is made of that goal. */
#pragma once
#include "tram/prove/split/caution.h"
#include "tram/support/stack.h"

typedef struct {
    Goal goal;        /* it has the constants, and assumes nothing */
    Caution *caution; /* the goal is of its cautious module */
    const Signature *signature;
    const Symbol *equality;
    const Pattern *truth, *falsehood;
    size_t reductions, endless; /* all so far, and those that were given up */

    Names keys;
    Map terms;    /* by key */
    Map numbers;  /* of each term, in the order in which they were met */
    Map outlines; /* what `workspace_reduce` has given for formulas that were too wide */
    Patterns literals;
} Workspace;

/* The goal must have BOOL, and all the constants that it will ever have. */
Workspace *workspace_new(Goal goal, Caution *caution);
/* Takes a term of the goal, or of a module that it includes. */
const Pattern *workspace_import(Workspace *space, const Pattern *term);
/* The same, for a term that has the goal's signature already. */
const Pattern *workspace_share(Workspace *space, const Pattern *term);
/* The rest take shared terms. */
const Pattern *workspace_apply(Workspace *space, const Symbol *symbol, const Pattern *const *arguments);
/* A standard operator, spaced as in `_ and _`. `right` is NULL if it takes one argument. */
const Pattern *workspace_connect(Workspace *space, const char *name, const Pattern *left, const Pattern *right);
/* `values` takes subterms to what stands in their place. */
const Pattern *workspace_replace(Workspace *space, const Pattern *term, const Map *values);
/* The normal form in a case of the workspace's goal. A reduction that seems endless gives the term itself.
 * A formula that is too wide gives the `xor` of its atoms, which serves to choose a split and for nothing else. */
const Pattern *workspace_reduce(Workspace *space, Goal goal, const Pattern *term);

bool term_contains(const Pattern *term, const Pattern *part);
size_t term_size(const Pattern *term);

/* Shared terms, each once, in the order in which they were added. */
typedef struct {
    Patterns list;
    Map members;
} TermSet;

/* Returns whether it is new. */
bool term_set_add(TermSet *set, const Pattern *term);
/* With all its subterms, each after its own. */
void term_set_add_all(TermSet *set, const Pattern *term);
