/* Goals: a module with fresh constants and assumptions laid over it, which is what a passage of a proof score is.
 *
 *     open M .  ops a b : -> Elt .  eq a = b .  red p(a) .  close
 *     goal_of   goal_with_constants goal_assume goal_reduce
 *
 * However many steps led to it, a goal is a layer of all its assumptions on the layers of its constants. So a deep
 * case costs what a passage does, and goals with the same constants share the rule and the code of each assumption.
 *
 * Invariant: a goal never changes, so any number of cases may be made of it. A term that is given to a goal may be of
 * its module or of any goal that led to it, and a term that comes back has the goal's own signature. */
#pragma once
#include "tram/elaborate/library.h"
#include "tram/module/pattern.h"
#include "tram/program/mode.h"

/* Makes the vector one that can be pushed onto without changing its copies. */
#define DETACH(vector) ((vector).capacity = (vector).count)

/* In the order in which they are tried. Each comes from `assumption_of`. */
typedef VECTOR(const Axiom *) Assumptions;

typedef struct {
    Library *library;
    Module *origin;    /* what the proof is about */
    Module *constants; /* the latest layer of fresh constants */
    Module *module;    /* all of the goal; its own axioms are the assumptions */
    Assumptions assumptions;
} Goal;

/* The module must have its signature, and keep its tables while the goal is in use. */
Goal goal_of(Library *library, Module *module);
/* Declares a constant for each variable, and puts it in `constants` as a term. It has the variable's name, with as many
 * primes as make that differ from every operator's. */
Goal goal_with_constants(Goal goal, const Variable *variables, size_t count, const Pattern **constants);
/* Whether the term is one of the goal's fresh constants, and whether it has one. */
bool goal_is_unknown(Goal goal, const Pattern *term);
bool goal_has_unknown(Goal goal, const Pattern *term);

/* Makes an axiom ready to be assumed. It is not executable if no rule can be made of it. */
const Axiom *assumption_of(Goal goal, Axiom axiom);
/* With one more assumption, which is tried before the others. */
Goal goal_assume(Goal goal, const Axiom *assumption);
/* The same, for `eq left = right`. */
Goal goal_assume_equal(Goal goal, const Pattern *left, const Pattern *right);
/* With these assumptions in place of its own. */
Goal goal_assume_only(Goal goal, Assumptions assumptions);

/* The term in the goal's signature. NULL stays NULL. */
const Pattern *goal_import(Goal goal, const Pattern *term);
/* A standard operator, spaced as in `_ and _`, applied. NULL if the module lacks it. */
const Pattern *goal_apply(Goal goal, const char *name, const Pattern *const *arguments);
const Pattern *goal_truth(Goal goal, bool truth);
/* Whether it has `=`, `not`, `and`, `or` and `implies`. */
bool goal_has_connectives(Goal goal);

/* Its rules and strategy in a reduction. The machine must have entered the goal's module, or a case of it. */
const struct Operator *goal_operator(Goal goal, const Symbol *symbol);

/* The normal form, in which the term's variables are still the same ones. */
const Pattern *goal_reduce(Goal goal, const Pattern *term);
const Pattern *goal_rewrite(Goal goal, const Pattern *term, Mode mode);
/* As they stand, modulo the attributes of their operators. */
bool goal_equal(Goal goal, const Pattern *one, const Pattern *other);

/* An equation between true and false whose condition, if any, reduces to true. NULL if the goal has none. */
const Axiom *goal_absurdity(Goal goal);
