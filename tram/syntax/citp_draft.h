/* The commands of CITP, CafeOBJ's prover by tactics, as the reader hands them over. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/step_draft.h"

typedef VECTOR(Clause) Clauses;
typedef VECTOR(Phrase) Phrases;
typedef VECTOR(Given) Givens;

typedef enum {
    CITP_GOAL,
    CITP_APPLY,
    CITP_AUTO,
    CITP_INDUCTION_ON,
    /* These five are tactics, which `:def` can name. */
    CITP_SCHEME,       /* :ind { ... } */
    CITP_CASES,        /* :csp */
    CITP_TRUE_FALSE,   /* :ctf { ... } */
    CITP_CONSTRUCTORS, /* :ctf [ ... ] */
    CITP_INSTANCE,     /* :init */
    CITP_IMPLY,
    CITP_DEFINE,
    CITP_SELECT,
    CITP_ROLL_BACK,
    CITP_ORDER,
    CITP_USE,
    CITP_EMBED,
    CITP_THEORY,
    CITP_PAIR,        /* :cp */
    CITP_ASSUME_PAIR, /* :equation and :rule */
    CITP_SET,
    CITP_RESET,
    CITP_SHOW,
    CITP_REDUCE, /* :red, :exec and :bred */
    CITP_KIND_COUNT
} CitpKind;

typedef struct CitpDraft {
    CitpKind kind;
    Word keyword;
    Word name;                          /* of a goal, or of what the command makes; it may have none */
    Words words;                        /* tactics, labels, variables, operators, or a switch and its value */
    Clauses axioms;                     /* one that has no phrase is named by its label */
    Phrases terms;                      /* the term to split on or to reduce, or the bases and the steps of a scheme */
    Givens givens;                      /* what follows `by` */
    bool as_written;                    /* :csp- and :ctf- */
    bool transition, backwards;         /* how a critical pair is assumed */
    bool adds_to_module;                /* :embed ... into */
    const OperatorDraft *operation;     /* with new attributes; after a label it has nothing else. May be NULL */
    const struct CitpDraft *definition; /* a tactic, or a CITP_APPLY for a list */
} CitpDraft;
