/* Instances: guesses at the arguments with which a lemma bears on a case. */
#pragma once
#include "tram/prove/split/case.h"

typedef struct Lemma {
    const Pattern *formula; /* shared; it holds for all values of its variables */
    size_t number;          /* among those that were declared, or one of the two below */
    /* The constants for what it says exists. They depend on its other arguments, so they can serve only one instance in
     * a case, and cannot be among those arguments. */
    Patterns witnesses;
} Lemma;

/* The invariant itself, at the state before the step; and the denial that other witnesses would do for the claim. */
#define LEMMA_HYPOTHESIS SIZE_MAX
#define LEMMA_WITNESS (SIZE_MAX - 1)

typedef VECTOR(const Lemma *) Lemmas;

/* The instances that the facts do not make true, the most telling first. If the facts make one false, it comes alone,
 * and `refutes` is set. `terms` may be arguments even where no fact mentions them. */
Premises find_instances(Workspace *space, const Case *given, Lemmas lemmas, Patterns terms, bool *refutes);
