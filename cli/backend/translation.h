/* A module that CafeOBJ has sent, and its translation into one of tram's.
 *
 * The sorts and operators of the standard modules become tram's own, so that their primitives apply. Every other
 * one gets a name made up here, and so nothing that CafeOBJ sends, but a literal, is ever read as tram's syntax. */
#pragma once
#include "cli/backend/datum.h"
#include "tram/tram.h"

/* An operator of the host's, which fails the reduction. It guards each axiom that could not be translated. */
#define REFUSAL "refused"
#define REFUSAL_MODULE "REFUSAL"

/* CafeOBJ's sort for the second argument of `:is`. */
#define SORT_OF_SORTS "SortId.CHAOS:PARSER"

typedef struct {
    Tram *tram;
    json_t *messages;   /* since `init` */
    TramModule *module; /* NULL until they are compiled */
    size_t rule_count;
    json_t *error;             /* the first */
    bool met_unknown_operator; /* in the latest term */

    /* Tables, most of them from CafeOBJ's name to tram's. */
    json_t *sorts, *operators;
    json_t *sort_constants;                  /* from a sort's name without its module; null if that is ambiguous */
    json_t *standard_operators;              /* from a spelling to the set of its overloads */
    json_t *with_identity;                   /* a set of operators */
    json_t *answer_sorts, *answer_operators; /* from tram's name to CafeOBJ's */
} Translation;

/* For an initialiser of pointers to them. */
#define TABLES_OF(translation)                                                                                         \
    &(translation)->sorts, &(translation)->operators, &(translation)->sort_constants,                                  \
        &(translation)->standard_operators, &(translation)->with_identity, &(translation)->answer_sorts,               \
        &(translation)->answer_operators

/* backend.c: returns false */
__attribute__((format(printf, 2, 3))) bool complain(Translation *translation, const char *format, ...);

/* signature.c: a module with all but the rules, or NULL */
TramModule *translate_signature(Translation *translation);
/* The name as it is declared in CafeOBJ's syntax: `_+_`, `gcd`. */
json_t *spelling_of(const char *name);
/* tram's name for it, or NULL. */
const char *translate_sort(const Translation *translation, const json_t *sort);

/* rules.c */
TramModule *translate_rules(Translation *translation, const TramModule *signature);

/* term.c */
/* `variables` is a rule's list of them, or NULL. Returns the text, from malloc, or NULL after a complaint. */
char *translate_term(Translation *translation, const json_t *term, const json_t *variables);
/* Returns the datum as text, from malloc, or NULL after a complaint. */
char *translate_answer(Translation *translation, const TramTerm *term);

static inline const char *table_get(const json_t *table, const char *key)
{
    return json_string_value(json_object_get(table, key));
}
