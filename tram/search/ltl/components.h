/* The emptiness check: finds the strongly connected components of a product in which a run can stay and be accepted.
 *
 * Such a component has a cycle, no until is promised on all of its edges, and whatever assumption of strong fairness is
 * enabled in it is also taken in it. */
#pragma once
#include "tram/search/ltl/product.h"

/* For each vertex, a number that it shares with the rest of its component if that is accepting, or else NUMBER_NONE.
 * NULL if no component is accepting. */
const uint32_t *accepting_components(const Product *product);
