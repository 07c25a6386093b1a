/* Choices: the atom to split a case on next. */
#pragma once
#include "tram/prove/split/case.h"

/* An atom to split on, or else an equation that holds without a split. It is all NULL if there is neither. */
typedef struct {
    const Pattern *atom;
    bool holds; /* the atom is known to be true, so there is only that half */
    const Pattern *left, *right;
} Move;

typedef struct {
    Workspace *space;
    const Symbol *step; /* the constructor whose guard comes first; may be NULL */
    bool trusting;      /* see obstacle.h */
    bool met_otherwise; /* a default could be neither applied nor ruled out */
} Chooser;

static inline bool move_exists(Move move)
{
    return move.atom || move.left;
}

static inline size_t move_halves(Move move)
{
    if (!move_exists(move))
        return 0;
    return move.atom && !move.holds ? 2 : 1;
}

/* The first half assumes the atom, and the second denies it. */
static inline Case move_half(Workspace *space, Case whole, Move move, size_t half)
{
    return move.atom ? case_assume(space, whole, move.atom, half == 0)
                     : case_derive(space, whole, move.left, move.right);
}

/* For a formula in normal form. */
Move choose_in_formula(Chooser *chooser, const Case *given, const Pattern *formula);
/* For when that has nothing left: a move towards the condition of an equation that matches a part of a fact. */
Move choose_in_conditions(Chooser *chooser, const Case *given, const Pattern *formula);
/* The distinct terms under a formula's connectives, less true and false. */
Patterns atoms_under(const Pattern *formula);
