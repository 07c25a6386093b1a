/* Memberships. A term holds only the sort that the declarations give it. A sort that memberships could give to more
 * terms is *refined*, and to have it is a predicate, `*member*`, which is computed when a pattern asks:
 *
 *     cmb N : Even if N rem 2 = 0 .     becomes     ceq *member*(N, Even) = true if N rem 2 = 0 .
 *     eq half(E:Even) = ...                         ceq half(E:Nat) = ... if *member*(E, Even) .
 *
 * Invariant: no rule that the machine runs has a variable of a refined sort. With no membership there is no such sort,
 * and nothing changes. */
#pragma once
#include "tram/module/signature.h"

typedef struct Memberships {
    const Signature *signature;
    VECTOR(const Axiom *) declared;  /* in the signature */
    VECTOR(const Axiom *) equations; /* of `*member*` */
    bool *refined;                   /* by sort */
} Memberships;

/* NULL if the module sees none. */
const Memberships *memberships_of(const Module *module);
/* Rids an axiom of its variables of refined sorts, and of its tests for them. Its terms must be of the signature, and
 * any may be NULL. A variable that is in no pattern stays. */
void memberships_lower(const Memberships *memberships, Axiom *axiom);
/* Of the variable that takes the place of one whose sort is refined. */
const char *widened_name(const Signature *signature, const Variable *variable);
/* Reduces to true or false. */
const Pattern *membership_test(const Memberships *memberships, const Pattern *term, SortId sort);
