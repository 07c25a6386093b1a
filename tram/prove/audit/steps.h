/* Steps: whether a proof by induction has a passage for each constructor. */
#pragma once
#include "tram/prove/audit/passage.h"

typedef struct Induction Induction;

/* Zeroed, it is empty. */
typedef VECTOR(Induction *) Inductions;

void inductions_add(Inductions *inductions, const Reduced *reduced);
/* Warns only of a proof that has half of its constructors or more, since a file may well hold just one step. */
void inductions_check(Inductions inductions, Library *library);
