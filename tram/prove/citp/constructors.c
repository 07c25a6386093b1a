#include "tram/prove/citp/constructors.h"

#include "tram/prove/values.h"
#include "tram/support/collector.h"

Patterns constructor_tops(Goal goal, const Sort *sort)
{
    const Signature *signature = goal.module->signature;
    Declarations declarations = marked_constructors(goal, sort);
    Patterns tops = {0};
    EACH (declaration, declarations) {
        Pattern *top = pattern_new(PATTERN_APPLICATION, declaration->arity);
        top->declaration = declaration;
        top->symbol = signature_symbol(signature, declaration);
        top->sort = signature_sort(signature, declaration->result);
        for (unsigned i = 0; i < declaration->arity; i++)
            top->arguments[i] = pattern_of_sort(signature, declaration->arguments[i]);
        PUSH(tops, top);
    }
    return tops;
}

/* The place in the order of the name, or else of `*`, or else after them all. */
static size_t rank_of(const Proof *proof, const Pattern *top)
{
    size_t rest = proof->order.count;
    EACH (name, proof->order) {
        if (name == top->declaration->notation.name)
            return name_index;
        if (spells(name, "*"))
            rest = name_index;
    }
    return rest;
}

Patterns in_chosen_order(const Proof *proof, Patterns tops)
{
    Patterns ordered = {0};
    for (size_t rank = 0; rank <= proof->order.count; rank++)
        EACH (top, tops)
            if (rank_of(proof, top) == rank)
                PUSH(ordered, top);
    return ordered;
}

const Pattern *fresh_application(Goal *goal, const Pattern *top, const char *stem, const char *mark)
{
    if (!top->count)
        return goal_import(*goal, top);
    const Declaration *declaration = top->declaration;
    Variable *variables = NEW_ARRAY(Variable, declaration->arity);
    for (unsigned i = 0; i < declaration->arity; i++) {
        const Sort *sort = declaration->arguments[i];
        unsigned number = 1;
        for (unsigned earlier = 0; earlier < i; earlier++)
            number += declaration->arguments[earlier] == sort;
        const char *name = number == 1 ? format_string("%s#%s", stem, sort->name)
                                       : format_string("%s%s%u#%s", stem, mark, number, sort->name);
        variables[i] = (Variable){name_of(&goal->library->names, name), sort};
    }
    const Pattern **arguments = NEW_ARRAY(const Pattern *, declaration->arity);
    *goal = goal_with_constants(*goal, variables, declaration->arity, arguments);
    return pattern_apply_declared(goal->module->signature, declaration, arguments);
}

bool next_choice(const Patterns *options, size_t *choices, size_t count)
{
    stack_check();
    while (count-- > 0) {
        if (++choices[count] < options[count].count)
            return true;
        choices[count] = 0;
    }
    return false;
}
