/* Verdicts: what the part of a product that has been built says of its formula. */
#pragma once
#include "tram/search/ltl/lasso.h"

typedef enum { VERDICT_OPEN, VERDICT_HOLDS, VERDICT_FAILS } Verdict;

/* Doubles the product and checks it, so all the checks together cost about twice as much as the last. Sets the lasso if
 * the formula fails. */
Verdict product_check_further(Product *product, Lasso *lasso);
