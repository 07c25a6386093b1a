/* What the parts of the generator share. It draws a signature, then axioms, then goals. */
#pragma once
#include "tests/fixture/random.h"
#include "tests/random/generate.h"

#include <stddef.h>

enum { LOOP_DEPTH = 3, MOST_REPEATS = 8 };

typedef struct {
    Specification *specification;
    Random random;
    unsigned features;
    /* Operators are numbered in this order: constants, other constructors, aliases, copiers, other defined
     * ones. See add_sharing in generate_signature.c for the two in the middle. */
    int constants_end, first_defined, aliases_end, copiers_end;
    Tree *values[MOST_OPERATORS]; /* of the aliases */
    int successor;                /* the constructor that a loop counts with, unless it has numbers */
    int endless;                  /* the constant with no normal form, or 0 */

    /* The scope of the equation or goal in hand. */
    Layer layer;
    int limit;       /* operators from here on are out of reach */
    int recursive;   /* but for this one, if it is not 0 */
    Tree *count;     /* in a loop, the first argument of that one */
    Tree *favourite; /* a variable to use often, or NULL */
    Tree *variables[MOST_VARIABLES], *repeats[MOST_REPEATS];
    int variable_count, smaller_count, repeat_count; /* the first few variables lie inside the first argument */
} Generator;

static inline int below(Generator *generator, int bound)
{
    return (int)random_below(&generator->random, (unsigned)bound);
}

static inline bool chance(Generator *generator, unsigned percent)
{
    return random_chance(&generator->random, percent);
}

/* Never, unless the seed has one of these features. */
static inline bool uses(Generator *generator, unsigned features, unsigned percent)
{
    return generator->features & features && chance(generator, percent);
}

/* In generate_signature.c. */
int draw_subsort(Generator *generator, int upper);
int draw_sort(Generator *generator);
Function *add_operator(Generator *generator, const char *prefix, int arity, int result);
void add_signature(Generator *generator);

/* In generate_term.c. */
void enter_scope(Generator *generator, Layer layer, int limit);
const Typing *draw_typing(Generator *generator, int head);
Tree *draw_application(Generator *generator, int head, const Typing *typing, int depth);
/* `==` or its like, between the term and one that is nearly the same. */
Tree *draw_twin_comparison(Generator *generator, Tree *term);
Tree *draw_term(Generator *generator, int sort, int depth);
Tree *new_variable(Generator *generator, int sort);
Tree *draw_pattern(Generator *generator, int sort, int depth, unsigned variable_percent);

/* In generate_axiom.c. */
void add_axioms(Generator *generator);
void add_passage(Generator *generator, Layer layer);
