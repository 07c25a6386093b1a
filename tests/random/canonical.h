/* One spelling for answers that are equal modulo assoc and comm, whichever engine printed them.
 *
 * A goal's outcome is a line for its result and then, sorted, one for each solution of its search.
 * An infix operator's theory is told by its name: see add_theory_operator in generate_signature.c. */
#pragma once
#include <stddef.h>

/* Each answer is `(term):Sort`, and the first is the result. The caller frees the outcome. */
char *canonical_outcome(char *const *answers, size_t count);

/* The same from what an engine printed for one goal, up to the end of the result. */
char *canonical_of_printed(const char *printed);
/* Where the result starts in that. */
const char *printed_result(const char *printed);
