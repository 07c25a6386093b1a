/* Scopes: what the names of sorts mean in a module, with or without a qualifier as in `Elt.X`. */
#pragma once
#include "tram/module/module.h"
#include "tram/syntax/lexer.h"

typedef struct Scope {
    const TramHost *host;
    Names *names;
    Module *module;
    Map variables; /* these hide the module's */
} Scope;

/* The modules and parameters in sight that a qualifier names. `X.LIST` is the X that LIST sees. */
Modules scope_qualifiers(const Scope *scope, const char *qualifier);
/* Every sort that the name may mean. */
Sorts scope_sorts(const Scope *scope, const char *name);
/* What to add to a message about a sort that is not in sight; perhaps nothing. */
const char *scope_sort_advice(const Scope *scope, const char *name);
/* The likeliest of them. Returns NULL, and reports it, if there is none. */
const Sort *scope_sort(const Scope *scope, Word word);
