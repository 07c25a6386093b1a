/* One spelling for answers that are equal modulo assoc and comm, whichever engine printed them.
 *
 * An infix operator's theory is told by its name: see add_theory_operator in generate.c. */
#pragma once
#include <stddef.h>

/* The caller frees it. */
char *canonical_answer(const char *answer);

/* The canonical form of the next answer in a transcript, which `*transcript` then moves past, or NULL. */
char *canonical_next_answer(const char **transcript);
