/* Advice on a Bool term that is neither true nor false: what it says, and what to do about it. */
#pragma once
#include "tram/prove/goal.h"
#include "tram/prove/proposition.h"

typedef VECTOR(const char *) Spellings;

/* Each atom as an argument is printed. */
Spellings spell_atoms(Goal goal, const Proposition *proposition);
/* With `and`, `or`, `not` and `implies`. `separator` stands between its outermost parts, before their connective.
 * Returns false, having printed nothing, if that would be too long to help. */
bool print_proposition(Text *text, Proposition *proposition, Spellings atoms, const char *separator);
/* `p = true, q = false` */
void print_cube(Text *text, Cube cube, Spellings atoms);

/* The atoms that keep a normal form from reducing further. An atom that is stuck on an `if`, or on the condition of
 * an equation, gives way to the atoms of that. */
Patterns atoms_to_split_on(Goal goal, const Pattern *normal_form);
/* Lines that give the term as it reads, the atoms to split on, and an assignment that makes it false. Prints nothing
 * unless the normal form is Bool, and has an atom. */
void print_advice(Text *text, Goal goal, const Pattern *normal_form);
