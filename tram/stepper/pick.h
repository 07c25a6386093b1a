/* Picks the part of a term that a step by hand is about. */
#pragma once
#include "tram/module/pattern.h"
#include "tram/syntax/step_draft.h"

/* The place of that part of the term at `place`, or NULL if it has none. A run or a set is first grouped as one
 * subterm, so the term must be the caller's own copy. */
const Pattern **pick_part(const Signature *signature, const Pick *pick, const Pattern **place);
/* The path from a term down to a place in it. */
Pick pick_path_to(const Pattern *const *whole, const Pattern *const *place);
