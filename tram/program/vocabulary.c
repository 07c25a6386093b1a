#include "tram/program/vocabulary.h"

#include <assert.h>

static const char *const names[KNOWN_COUNT] = {
    [KNOWN_TRUE] = "true",
    [KNOWN_FALSE] = "false",
    [KNOWN_NOT] = "not",
    [KNOWN_NEXT] = "next",
    [KNOWN_EVENTUALLY] = "eventually",
    [KNOWN_ALWAYS] = "always",
    [KNOWN_AND] = "and",
    [KNOWN_OR] = "or",
    [KNOWN_UNTIL] = "until",
    [KNOWN_RELEASE] = "release",
    [KNOWN_SATISFIES] = "satisfies",
    [KNOWN_UNLABELED] = "unlabeled",
    [KNOWN_DEADLOCK] = "deadlock",
    [KNOWN_STEP] = "step",
    [KNOWN_NO_STEPS] = "no-steps",
    [KNOWN_STEPS] = "steps",
    [KNOWN_COUNTEREXAMPLE] = "counterexample",
};

static void learn(Vocabulary *vocabulary, const Signature *signature, const Declaration *declaration)
{
    for (size_t i = 0; declaration->attributes.known_as && i < KNOWN_COUNT; i++)
        if (spells(declaration->attributes.known_as, names[i]))
            vocabulary->symbols[i] = signature_symbol(signature, declaration);
}

Vocabulary vocabulary_of(const Signature *signature, const Symbol *model_check)
{
    Vocabulary vocabulary = {0};
    /* A module may hold two copies of MODEL-CHECKER under different renamings, so only this one's is looked at. */
    EACH (overload, model_check->overloads)
        if (overload.declaration->attributes.known_as)
            EACH (module, overload.declaration->owner->closure)
                EACH (declaration, module->declarations)
                    learn(&vocabulary, signature, declaration);
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        assert(vocabulary.symbols[i]);
    return vocabulary;
}
