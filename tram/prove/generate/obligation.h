/* Obligations: the goals into which a request for a proof falls, one for each constructor, and the attempt on each. */
#pragma once
#include "tram/prove/split/caution.h"

/* A Boolean term that is to hold for all values of its variables, or for some value of those that start with `?`. */
typedef struct {
    const Pattern *term;
    Patterns variables;
    const char *name;      /* of the operator on top */
    const char *spelling;  /* as it was written */
    const char *statement; /* the same for two that differ only in the names of their variables */
} Invariant;

typedef VECTOR(Invariant) Invariants;

/* The term is an application that was read in the module. */
Invariant invariant_of(const Module *module, const Pattern *term);
bool is_existential(const Pattern *variable);

typedef struct {
    Module *module;
    const char *title;
    Invariant claim;
    const Pattern *induction; /* one of the claim's variables; NULL for a proof by cases alone */
    Invariants lemmas;
} Request;

/* The lemma's one variable of the induction's kind, if it can take any state. Otherwise NULL. */
const Pattern *state_variable(const Request *request, const Invariant *lemma);

/* With neither a constructor nor a subsort, it is the whole claim. */
typedef struct {
    const Declaration *constructor;
    const Sort *subsort; /* one of the `unconstructed_sorts` */
    const char *name;
} Obligation;

typedef VECTOR(Obligation) Obligations;

/* None if the sort of the induction has no constructor. */
Obligations obligations_of(const Request *request, Goal goal);

typedef enum { VERDICT_CLOSED, VERDICT_TRUSTED, VERDICT_OPEN } Verdict;

/* How a lemma was used. Only a use at the state before a step may be part of a circle. */
enum { USE_NONE = '-', USE_EARLIER = '<', USE_ANYWHERE = '=' };

typedef struct {
    Verdict verdict;
    size_t cases, open;
    Text uses;   /* one of the above for each of the request's lemmas */
    Text score;  /* a passage for each case */
    Text report; /* of the cases that are not closed */
} Attempt;

/* `barred` says of each lemma whether it must not be used. It may be NULL. */
Attempt attempt_obligation(const Request *request, Caution *caution, Obligation obligation, const bool *barred);

/* For another rank. */
Text attempt_packed(const Attempt *attempt);
Attempt attempt_unpacked(const char *bytes);
