/* Membership: where `m \in nw(s)` holds, `nw(s)` is `(m , rest)` for some rest. To assume that instead lets the
 * equations of other operators on bags see `m`. */
#pragma once
#include "tram/prove/split/case.h"

/* Whether the operator makes bags or sets: it is a constructor that is `assoc` and `comm`, and has an `id:`. */
bool joins_bags(const Declaration *declaration);

/* An equality `bag = (element , rest)` that holds in the case if one of `rests` is given the right value, or NULL.
 * Those constants serve nothing else. With `only_owise`, it looks only at the operators of the caution's `memberships`.
 */
const Pattern *spelt_membership(Workspace *space, const Case *given, Patterns rests, bool only_owise);
