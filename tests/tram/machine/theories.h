/* Seeded specifications whose patterns are of every theory, and whose subjects may be long enough to be trees.
 *
 * The rules are not confluent, and each result shows the values of its variables, so an answer tells which match was
 * taken. Every rule that can apply again takes away an element or uses up fuel, so every goal has an answer. */
#pragma once
#include <stdint.h>

/* Both matchers follow the same agenda, so each bag with rules of its own is also built again, one element at a time.
 * If that finds a rule that still applied, the answer holds this constant. */
#define UNFINISHED "unfinished"

/* CafeOBJ text with one command. The caller frees it. */
char *theories_specification(uint64_t seed);
