/* The lowering's parts: values (lower.c), names (names.c), rules (rules.c) and their joins (joins.c).
 *
 * Invariant: after an error each goes on with a stand-in, and builder_close then fails. */
#pragma once
#include "tram/coordinate/chemical/builder.h"
#include "tram/support/spelling.h"

/* A name in scope, and through `outer` all the others. */
typedef struct Binding {
    Name name;
    const Pattern *term;
    bool is_many; /* a molecule, and not one atom */
    bool is_rule; /* a rule's name, which a pattern does not hide */
    /* In place of `term`, a value that is used once, and so is lowered there. Its scope is `outer`. */
    const Element *postponed;
    const struct Binding *outer;
} Binding;

typedef struct {
    Builder *builder;
    Map declarations;                       /* name to Declarations: the operators of the modules that are used */
    Map constants, types;                   /* name to Generated */
    const Generated *appliers[ARITY_LIMIT]; /* by the number of arguments */
    size_t work;                            /* the calls and solutions that have been lowered so far */
    bool in_condition;                      /* where nothing is left to a task */
    const Pattern *reactants;               /* what a task is to blame: see blame_misfit */
} Lowering;

typedef struct {
    const Pattern *term;
    bool is_many;
} Lowered;

/* In lower.c. */

const Binding *find_binding(const Binding *scope, Name name);
const Pattern *lower_atom(Lowering *lowering, const Element *element, const Binding *scope);
/* For a solution to take in. Its costly elements may be tasks. */
const Pattern *lower_molecule(Lowering *lowering, Elements elements, const Binding *scope);
/* A term that gives true or false. `sign` is what a misfit names. */
const Pattern *lower_truth(Lowering *lowering, const Element *element, const Binding *scope, const char *sign);

/* In names.c, for those that no rule or `let` binds. */

/* Those that the element may need. */
Modules modules_named(Modules used, const Element *element);
void names_open(Lowering *lowering);
/* States what a function gives if it does not fit. */
void names_close(Lowering *lowering);
/* A constant, a function, or `grid`. It has no term if the name is none of these. */
Lowered lower_global(Lowering *lowering, Name name);
const Pattern *lower_call(Lowering *lowering, const Element *application, const Binding *scope);
/* The test that an atom has the type. */
const Pattern *lower_type(Lowering *lowering, const Element *type, const Pattern *atom);
const Pattern *report_unbound(Lowering *lowering, const Element *name, const Binding *scope, const char *what);

/* In rules.c. `name` is NULL if no `let` gives it one. */
const Pattern *lower_rule(Lowering *lowering, const Element *element, Name name, const Binding *scope);

/* In joins.c. */

/* A part of a condition. */
typedef struct {
    const Pattern *test;
    bool is_cheap;           /* it calls no function, so it is sure to end */
    const Pattern *sides[2]; /* of an `==`; else NULL */
} Requirement;

typedef VECTOR(Requirement) Requirements;

/* Gives each position its filter and its steps. Returns the tests that no filter makes. */
Patterns plan_joins(Builder *builder, ChemicalRule *rule, Patterns patterns, Requirements requirements);
