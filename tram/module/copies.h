/* The table of copies: each instance, renaming and sum that was made, by how it was derived.
 *
 * Invariant: a derivation keeps alive whatever the addresses in its key point to, so none of them is used again. */
#pragma once
#include "tram/module/module.h"

typedef struct {
    Text key;                     /* spells out how the copy is made, partly in addresses */
    VECTOR(const void *) sources; /* the modules and derivations that it is made from */
    Module *module;               /* NULL until it is made; of a parameter's binding, the view's target */
} Derivation;

/* A zeroed Copies is empty. */
typedef struct {
    Names keys;
    Map by_key;
    VECTOR(Derivation *) all; /* oldest first */
} Copies;

/* Each adds to the key. A source may be NULL. An address or a term must belong to a source, or be a name. */
void derivation_add_source(Derivation *derivation, const void *source);
void derivation_add_address(Derivation *derivation, const void *address);
void derivation_add_term(Derivation *derivation, const Pattern *term);

/* The table's derivation with that key. If there is none, this one goes in. */
Derivation *copies_enter(Copies *copies, Derivation *derivation);
/* Forgets each copy that could not be asked for again, because it was made from a module that none of `roots`
 * includes. The collector can then take both. */
void copies_prune(Copies *copies, Modules roots);
