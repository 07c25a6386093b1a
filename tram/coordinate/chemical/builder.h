/* Writes a chemistry's module: declares operators, and states equations on them.
 *
 * Atoms may be of any sort, so every argument has the universal one, except in bags.
 * Invariant: until builder_close a term has only its declarations, and neither symbols nor sorts. */
#pragma once
#include "tram/coordinate/chemical/chemistry.h"
#include "tram/module/pattern.h"
#include "tram/theory/primitive.h"

/* An equation may have this many variables, and a rule this many patterns. */
enum { VARIABLES_MOST = 240 };

typedef struct {
    Chemistry *chemistry;
    const ChemicalRule *rule; /* the innermost that is being lowered, or NULL */
    Place place;              /* of that, or else of the whole element */
    bool failed;

    const Sort *any, *bag, *data, *result;
    const Pattern *truths[2];
    VECTOR(Generated *) generated, closures;
    VECTOR(Axiom) axioms;
    Patterns driven; /* what only C calls or builds, which a plan must be told of */
    Map primitives;  /* Primitive to Generated */
    const Generated *tuples[ARITY_LIMIT + 1];
} Builder;

/* Imports the modules that are used, and declares the core. */
Builder *builder_open(Chemistry *chemistry, Place place);
/* Gives the chemistry its input, and the module its signature. */
bool builder_close(Builder *builder, const Primitive *start);
/* Reports only the first error. Returns a term to go on with. */
__attribute__((format(printf, 3, 4))) const Pattern *builder_fail(Builder *builder, Place place, const char *format,
                                                                  ...);

const Generated *declare_constructor(Builder *builder, const char *name, size_t arity);
/* The constructor of a rule, which holds the values that it keeps. Gives the rule its number. */
const Generated *declare_closure(Builder *builder, ChemicalRule *rule, size_t arity);
const Generated *declare_function(Builder *builder, const char *name, size_t arity);
/* For one that C calls or builds. Returns it. */
const Generated *builder_mention(Builder *builder, const Generated *generated);
const Generated *tuple_constructor(Builder *builder, size_t arity);
/* `condition` may be NULL. */
void state_equation(Builder *builder, const Pattern *left, const Pattern *right, const Pattern *condition);
/* A new function of the parameters, which gives `right` if they match and the condition holds, and else false. */
const Generated *define_test(Builder *builder, Patterns parameters, const Pattern *right, const Pattern *condition);
/* A new function of these variables. */
const Generated *define_function(Builder *builder, Patterns variables, const Pattern *right);
/* The same, as a job. Returns its number. */
const Pattern *builder_job(Builder *builder, Patterns variables, const Pattern *right);

#define TERMS(...) ((const Pattern *[]){__VA_ARGS__})

const Pattern *builder_variable(const Sort *sort);
const Pattern *builder_literal(const Builder *builder, Term literal);
const Pattern *term_applying(const Declaration *declaration, const Pattern *const *arguments);
const Pattern *core_term(const Builder *builder, Core core, const Pattern *const *arguments);
const Pattern *primitive_term(Builder *builder, const Primitive *primitive, size_t arity,
                              const Pattern *const *arguments);
const Pattern *tuple_term(Builder *builder, Patterns parts);
/* A balanced tree of a binary operator, or `nothing`. */
const Pattern *joined_terms(const Builder *builder, Core join, const Pattern *const *terms, size_t count);
/* Each must give true or false. NULL if there are none. */
const Pattern *conjoined_terms(Builder *builder, Patterns conjuncts);

static inline bool term_has_core(const Builder *builder, const Pattern *term, Core core)
{
    return term->kind == PATTERN_APPLICATION && term->declaration == &builder->chemistry->core[core]->declaration;
}

/* Each variable has one Pattern, which these know by its address. */

bool variables_include(Patterns variables, const Pattern *variable);
/* Adds those of the term's that it lacks. */
void variables_add(Patterns *variables, const Pattern *term);
const Pattern *term_replacing(const Pattern *term, const Pattern *variable, const Pattern *value);
