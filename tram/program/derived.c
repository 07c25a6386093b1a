#include "tram/program/derived.h"

#include "tram/program/hazard.h"
#include "tram/program/rule.h"

static bool takes_kind(const Signature *signature, const Declaration *declaration, SortId kind)
{
    for (unsigned i = 0; i < declaration->arity; i++)
        if (sort_kind(signature, signature_sort(signature, declaration->arguments[i])) == kind)
            return true;
    return false;
}

Declarations behavioural_operators(const Module *module, const Sort *sort)
{
    const Signature *signature = module->signature;
    SortId kind = sort_kind(signature, signature_sort(signature, sort));
    Declarations found = {0};
    EACH (member, module->closure)
        EACH (declaration, member->declarations)
            if (declaration->attributes.behavioural && takes_kind(signature, declaration, kind))
                PUSH(found, declaration);
    return found;
}

unsigned count_observers(const Module *module, const Sort *sort)
{
    Sorts reached = {0};
    Map counted = {0};
    PUSH(reached, sort);
    EACH (state, reached) {
        Declarations operators = behavioural_operators(module, state);
        EACH (declaration, operators) {
            if (declaration->result->hidden && !map_get(&counted, declaration))
                PUSH(reached, declaration->result);
            map_put(&counted, declaration, declaration);
        }
    }
    return (unsigned)counted.count;
}

bool axiom_holds_in(const Axiom *axiom, const Module *module)
{
    if (!axiom->proved_for)
        return true;
    if (count_observers(module, axiom->left->arguments[0]->variable->sort) > axiom->proved_for)
        return false;
    /* An attribute with a parameter is compared on a variable, as in `get(I, S) == get(I, T)`. That stands for every
     * value of I only if no equation can ask, say, whether `I == 1`, or make an exception of 1. */
    return !axiom_unbound_variable(axiom) || !(module_has_test(module) || possible_defaults(module).count);
}
