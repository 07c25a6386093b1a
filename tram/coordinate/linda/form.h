/* The forms of a process as it was written: which operator of LINDA a pattern has on top, and where it stands. */
#pragma once
#include "tram/program/slots.h"

typedef enum {
    VERB_NONE,
    VERB_GLOBAL,
    VERB_SPACE,
    VERB_STOP,
    VERB_HALT,
    VERB_THEN,
    VERB_OUT,
    VERB_EVAL,
    /* The rest may bind variables. */
    VERB_NEW,
    VERB_IN,
    VERB_RD,
    VERB_INP,
    VERB_RDP,
    VERB_COLLECT,
    VERB_COPY_COLLECT,
    VERB_COUNT
} Verb;

/* The symbol may be NULL, as that of a variable is. */
Verb verb_of(const Symbol *symbol);

static inline bool verb_may_bind(Verb verb)
{
    return verb >= VERB_NEW;
}

static inline bool verb_probes(Verb verb)
{
    return verb == VERB_INP || verb == VERB_RDP;
}

static inline bool verb_collects(Verb verb)
{
    return verb == VERB_COLLECT || verb == VERB_COPY_COLLECT;
}

static inline bool verb_removes(Verb verb)
{
    return verb == VERB_IN || verb == VERB_INP || verb == VERB_COLLECT;
}

/* The arguments of an action that may bind, in their order. A part that it lacks is NULL. */
typedef struct {
    unsigned space_count;
    const Pattern *template;
    const Pattern *result; /* the variable for a count, or for a new space */
} ActionParts;

ActionParts action_parts(const Pattern *action);
/* Adds the variables that the action binds in what follows it. */
void action_bind(const Pattern *action, Slots *scope);
/* Whether the pattern is `A ; P` with an A that may bind, or `if inp(T) then P else Q fi`. Its first argument is then
 * the action, and its second is where the bindings hold. */
bool is_binding_form(const Signature *signature, const Pattern *pattern);

/* The first variable of the pattern that the scope lacks, or NULL. */
const Pattern *first_formal(const Slots *scope, const Pattern *pattern);
/* Whether the argument is one that a search or `:=` matches for itself. */
bool is_foreign_pattern(const Pattern *parent, unsigned argument);

/* An axiom, or a command's term, with its patterns in one signature and in the order of the text. */
typedef struct {
    Place place;
    const Pattern *left, *right, *condition; /* the first and the last may be NULL */
} ProcessText;

ProcessText process_text_of(const Signature *signature, const Axiom *axiom);
/* The variables that have values before its right side is reduced. */
Slots process_text_scope(const ProcessText *origin);
/* Of a variable or a prefix operator in it. If the text does not show that, the place of the whole. */
Place process_text_place(const ProcessText *origin, const Pattern *part);

/* In check.c. False, after a report, if a formal or an action stands where none can. */
bool process_text_check(const TramHost *host, const Signature *signature, const ProcessText *origin);
