/* With `NeStack < Stack`, `pop : NeStack -> Stack` and `top : NeStack -> Elt`, the term `top(pop(s))` is read as
 * `top(r:Stack>NeStack(pop(s)))`. The parser finds the reading without retracts. They are then put in from the leaves
 * up, around each argument that the nearest declaration cannot take.
 *
 * Retracts are from Goguen, Jouannaud and Meseguer, "Operational semantics for order-sorted algebra" (1985). */
#include "tram/syntax/retract.h"

#include "tram/module/pattern.h"
#include "tram/support/collector.h"

/* An error sort has no declaration of its own, so it goes by that of a sort below it. */
static const Pattern *sort_name(const Signature *signature, SortId sort, SortId relative)
{
    const Sort *declared = signature->sorts.items[sort].sort;
    return pattern_of_sort(signature, declared ? declared : signature->sorts.items[relative].sort->error);
}

const Pattern *retract_of(const Signature *signature, const Pattern *term, SortId from, SortId to)
{
    const Pattern *arguments[] = {term, sort_name(signature, from, to), sort_name(signature, to, to)};
    return pattern_apply(signature, signature->retract, arguments);
}

/* Whether some term of the sort could come to fit `wide`, but never `narrow`. */
static bool lets_more_pass(const Signature *signature, SortId sort, SortId wide, SortId narrow)
{
    for (SortId below = 1; below < (SortId)signature->sorts.count; below++)
        if (sort_at_most(signature, below, sort) && sort_at_most(signature, below, wide) &&
            !sort_at_most(signature, below, narrow))
            return true;
    return false;
}

/* Of declarations that need as many retracts, a wider one wins only if its retracts would go more often:
 * `N quo I` must not ask for a positive I just because N is a Nat. */
const Overload *nearest_overload(const Signature *signature, const Symbol *symbol, const SortId *sorts, unsigned *cost)
{
    const Overload *nearest = NULL;
    unsigned fewest = 0;
    EACH (overload, symbol->overloads) {
        unsigned mismatches = 0;
        bool more_lenient = false;
        for (unsigned i = 0; i < symbol->arity; i++) {
            mismatches += !sort_at_most(signature, sorts[i], overload.arguments[i]);
            more_lenient |= nearest && signature->retract &&
                            lets_more_pass(signature, sorts[i], overload.arguments[i], nearest->arguments[i]);
        }
        if (!nearest || mismatches < fewest || (mismatches == fewest && more_lenient)) {
            nearest = &symbol->overloads.items[overload_index];
            fewest = mismatches;
        }
    }
    *cost += fewest;
    return nearest;
}

static const Pattern *narrowed(const Signature *signature, const Pattern *term, SortId wanted)
{
    if (sort_at_most(signature, term->sort, wanted) || !signature->sorts.items[wanted].sort)
        return term;
    return retract_of(signature, term, term->sort, wanted);
}

/* Out of line, so that the recursion below keeps a small frame. */
__attribute__((noinline)) static void narrow_arguments(const Signature *signature, Pattern *application)
{
    SortId sorts[ARITY_LIMIT];
    for (size_t i = 0; i < application->symbol->arity; i++)
        sorts[i] = application->arguments[i]->sort;
    if (!symbol_overload(signature, application->symbol, sorts)) {
        const Overload *overload = nearest_overload(signature, application->symbol, sorts, &(unsigned){0});
        for (size_t i = 0; i < application->count; i++)
            application->arguments[i] = narrowed(signature, application->arguments[i], overload->arguments[i]);
    }
    signature_resolve(signature, application);
}

const Pattern *retracts_inserted(const Signature *signature, const Pattern *term, SortId wanted)
{
    if (!term->count)
        return narrowed(signature, term, wanted);
    stack_check();
    Pattern *copy = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        copy->arguments[i] = retracts_inserted(signature, term->arguments[i], SORT_UNIVERSAL);
    narrow_arguments(signature, copy);
    return narrowed(signature, copy, wanted);
}
