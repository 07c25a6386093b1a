#include "tram/command/least_sort.h"
#include "tram/program/membership.h"
#include "tram/program/program.h"

/* The first refined sort after `previous` that is below `sort`, or else SORT_UNIVERSAL. */
static SortId next_refined_below(Module *module, SortId sort, SortId previous)
{
    const Signature *signature = module->signature;
    const Memberships *memberships = program_of(module, MODE_REDUCE)->memberships;
    for (SortId other = previous + 1; memberships && other < (SortId)signature->sorts.count; other++)
        if (memberships->refined[other] && other != sort && sort_at_most(signature, other, sort))
            return other;
    return SORT_UNIVERSAL;
}

bool may_have_lesser_sort(Module *module, SortId declared)
{
    return next_refined_below(module, declared, SORT_UNIVERSAL) != SORT_UNIVERSAL;
}

SortId least_sort(Machine *machine, Module *module, const Pattern *value)
{
    SortId least = value->sort;
    for (SortId sort = SORT_UNIVERSAL; (sort = next_refined_below(module, least, sort));)
        if (machine_reduce(machine, membership_test(program_of(module, MODE_REDUCE)->memberships, value, sort)) ==
            TERM_TRUE)
            least = sort;
    return least;
}
