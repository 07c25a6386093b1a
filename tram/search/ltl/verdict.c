#include "tram/search/ltl/verdict.h"

#include "tram/search/ltl/components.h"

Verdict product_check_further(Product *product, Lasso *lasso)
{
    bool grows = product_grow(product);
    const uint32_t *components = accepting_components(product);
    if (components)
        *lasso = lasso_through(product, components);
    if (components || !grows)
        product->system->totals->depth = system_depth(product->system);
    return components ? VERDICT_FAILS : grows ? VERDICT_OPEN : VERDICT_HOLDS;
}
