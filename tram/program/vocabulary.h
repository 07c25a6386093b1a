/* The vocabulary of `modelCheck`: the operators of specs/standard/model-checker.cafe that C reads, calls or builds. */
#pragma once
#include "tram/module/signature.h"

typedef enum {
    /* Those that it reads in a formula. */
    KNOWN_TRUE,
    KNOWN_FALSE,
    KNOWN_NOT,
    KNOWN_NEXT,
    KNOWN_EVENTUALLY,
    KNOWN_ALWAYS,
    KNOWN_AND,
    KNOWN_OR,
    KNOWN_UNTIL,
    KNOWN_RELEASE,
    /* Those that it applies. */
    KNOWN_SATISFIES,
    KNOWN_UNLABELED,
    KNOWN_DEADLOCK,
    KNOWN_STEP,
    KNOWN_NO_STEPS,
    KNOWN_STEPS,
    KNOWN_COUNTEREXAMPLE,
    KNOWN_COUNT,
    KNOWN_FIRST_APPLIED = KNOWN_SATISFIES
} KnownOperator;

typedef struct {
    const Symbol *symbols[KNOWN_COUNT];
} Vocabulary;

Vocabulary vocabulary_of(const Signature *signature, const Symbol *model_check);

/* Whether a search takes no transition in its arguments. The state in `S |= P` is spoken of, and does not move. */
static inline bool symbol_is_frozen(const Symbol *symbol)
{
    EACH (overload, symbol->overloads)
        if (overload.declaration->attributes.known_as)
            return true;
    return false;
}

static inline bool symbol_freezes(const Symbol *symbol, size_t argument)
{
    return symbol->frozen && symbol->frozen[argument < symbol->arity ? argument : 0];
}
