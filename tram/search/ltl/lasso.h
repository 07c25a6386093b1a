/* Lassos: the endless runs that are a path and then a cycle. A counterexample is one. */
#pragma once
#include "tram/search/ltl/product.h"

/* The states of the system in order. After the last, the run goes back to the one at the index `cycle`. */
typedef struct {
    Numbers states;
    size_t cycle;
} Lasso;

/* An accepted run through the nearest of the components, which are as accepting_components gives them. */
Lasso lasso_through(const Product *product, const uint32_t *components);
/* The automaton may go on changing while the system repeats itself. `a b c (b c b c)` is the same run as `a (b c)`. */
void lasso_shorten(Lasso *lasso);

static inline uint32_t lasso_after(const Lasso *lasso, size_t index)
{
    return lasso->states.items[index + 1 < lasso->states.count ? index + 1 : lasso->cycle];
}
