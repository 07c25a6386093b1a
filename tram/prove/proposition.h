/* Propositions: a Bool term as a function of its *atoms*, the parts that are no connectives.
 *
 * It knows nothing of what the atoms mean, so an assignment may be one that no values could give. */
#pragma once
#include "tram/module/pattern.h"

typedef struct Proposition Proposition;

typedef struct {
    size_t atom;
    bool truth;
} AtomValue;

/* Values for some of the atoms, in their order. */
typedef VECTOR(AtomValue) Cube;
typedef VECTOR(Cube) Cubes;

/* Adds those that are not there yet, from the left. Equal atoms must be written alike, as those of a normal form are.
 */
void collect_atoms(const Pattern *term, Patterns *atoms);
Proposition *proposition_of(const Pattern *term);
Patterns proposition_atoms(const Proposition *proposition);

/* Each of these gives up, and returns false, if the answer or the work is too large. */

/* Cubes that give it that truth, and between them hold every assignment that does. None has a value to spare. */
bool proposition_cover(Proposition *proposition, bool truth, Cubes *cubes);
/* Up to `most` of the cubes that give it that truth with the fewest values. */
bool proposition_smallest(Proposition *proposition, bool truth, size_t most, Cubes *cubes);
