/* Grammars: the ways in which a signature's operators may be written, indexed by token.
 *
 * Invariant: a grammar is chained exactly as its signature is, so a passage
 * pays only for the operators that it adds. */
#pragma once
#include "tram/module/signature.h"

enum { PRECEDENCE_ANY = 1 << 20 };

/* One way to write a symbol. */
typedef struct {
    const Symbol *symbol;
    VECTOR(Name) parts; /* NULL for each argument */
    int precedence;
    int left_bound, right_bound; /* the largest precedence of an argument at that edge */
    const char *gather;          /* if not NULL, it bounds the other arguments too */
    int call_bound;              /* as in TermRules, if it is a call */
    bool flat;                   /* it is a call that takes any number of arguments from two up */
    bool partial;                /* it serves only some of the declarations */
} Form;

/* How the symbol is written where this declaration of it applies. The form has no parts. */
Form form_of(const Signature *signature, const Symbol *symbol, const Declaration *declaration);
/* Whether the form may be used for arguments of these sorts. */
bool form_takes(const Signature *signature, const Form *form, const SortId *arguments);

/* The largest precedence that a letter of `gather` allows. */
static inline int gather_bound(char letter, int precedence)
{
    if (letter == '&')
        return PRECEDENCE_ANY;
    return letter == 'e' && precedence ? precedence - 1 : precedence;
}

typedef VECTOR(const Form *) Forms;

typedef struct {
    Forms leading;   /* those that start with the token */
    Forms following; /* those that start with an argument, and then the token */
} TokenUses;

typedef struct Grammar {
    const struct Grammar *base;
    Map uses;             /* has every token of every form */
    Forms juxtapositions; /* those that start with two arguments; the base's too */
} Grammar;

/* The module must have its signature. */
const Grammar *grammar_of(Module *module, Names *names);
/* NULL if no form has the token. */
const TokenUses *grammar_uses(const Grammar *grammar, Name token);
