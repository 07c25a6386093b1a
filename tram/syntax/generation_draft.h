/* The draft of an `ipsgopen` block, in which proofs are asked for. */
#pragma once
#include "tram/syntax/lexer.h"

typedef struct {
    Word keyword;
    Phrase claim;
    Word variable, sort; /* of the induction; each has no name if it was not given */
    Words constructors;  /* after `only` or `exclude` */
    bool excludes;
} RequestDraft;

typedef struct GenerationDraft {
    VECTOR(Phrase) lemmas;
    VECTOR(RequestDraft) requests;
} GenerationDraft;
