/* Layers that are built from terms, not from text: what a prover needs in order to assume something.
 *
 * Invariant: the base does not change, so any number of layers may stand on it, as the cases of a proof do. */
#pragma once
#include "tram/module/module.h"

typedef VECTOR(Axiom) Axioms;

/* A layer with a new constant of the name and the sort of each variable, in `declarations` and in that order.
 * The base must have its signature, and so has the result. */
Module *layer_with_constants(Module *base, const TramHost *host, const Variable *constants, size_t count);
/* The same, for a layer with these axioms. Their terms may be of any module that the base includes. */
Module *layer_with_axioms(Module *base, const TramHost *host, Axioms axioms);
