/* The words in which traces, explanations and events name things. */
#pragma once
#include "tram/machine/watch.h"

/* Its place, and then its text with its label. */
const char *describe_axiom(const Signature *signature, const Axiom *axiom);
/* Cut short if it would not fit a few lines. */
const char *describe_term(const Signature *signature, Term term);
/* `{ X:Nat |-> 1, Y:Nat |-> 2 }` */
void print_assignments(Text *text, const Signature *signature, const Assignment *assignments, size_t count);
/* `(1 0 {2 3})` */
void print_strategy(Text *text, Strategy strategy);
