/* Sort order: numbers a signature's sorts, closes the subsort relation, and finds the kinds. */
#pragma once
#include "tram/module/signature.h"

/* Fills in the sorts of `signature`. Returns false, and reports why, on a cycle or on too many sorts. */
bool sort_order_build(Signature *signature, const TramHost *host);
/* For a signature that adds no sorts to its base. */
void sort_order_share(Signature *signature, const Signature *base);
