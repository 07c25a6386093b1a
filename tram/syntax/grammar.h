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
} Form;

typedef VECTOR(const Form *) Forms;

typedef struct {
    Forms leading;   /* those that start with the token */
    Forms following; /* those that start with an argument, and then the token */
} Keyword;

typedef struct Grammar {
    const struct Grammar *base;
    Map keywords;         /* has every token of every form */
    Forms juxtapositions; /* those that start with two arguments; the base's too */
} Grammar;

/* The module must have its signature. */
const Grammar *grammar_of(Module *module, Names *names);
/* NULL if no form has the token. */
const Keyword *grammar_keyword(const Grammar *grammar, Name token);
