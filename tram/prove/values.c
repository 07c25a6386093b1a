#include "tram/prove/values.h"

#include "tram/support/collector.h"
#include "tram/syntax/printer.h"

#include <stdlib.h>

static bool is_below(Goal goal, const Sort *lower, const Sort *upper)
{
    const Signature *signature = goal.module->signature;
    return sort_at_most(signature, signature_sort(signature, lower), signature_sort(signature, upper));
}

static int compare_constructors(const void *left, const void *right)
{
    const Declaration *one = *(const Declaration *const *)left, *other = *(const Declaration *const *)right;
    if (one->arity != other->arity)
        return ORDER(one->arity, other->arity);
    if (one->attributes.fixed_symbol && other->attributes.fixed_symbol)
        return strcmp(other->notation.name, one->notation.name);
    int order = strcmp(one->notation.name, other->notation.name);
    for (unsigned i = 0; !order && i < one->arity; i++)
        order = strcmp(one->arguments[i]->name, other->arguments[i]->name);
    return order ? order : strcmp(one->result->name, other->result->name);
}

Declarations marked_constructors(Goal goal, const Sort *sort)
{
    Declarations found = {0};
    EACH (member, goal.origin->closure)
        EACH (declaration, member->declarations)
            if (declaration->attributes.constructor && is_below(goal, declaration->result, sort))
                PUSH(found, declaration);
    if (found.count)
        qsort(found.items, found.count, sizeof(Declaration *), compare_constructors);
    return found;
}

/* Whether it narrows a constructor, and none that is a case of the sort already. */
static bool narrows_constructor(Goal goal, const Declaration *declaration, const Sort *sort)
{
    bool narrows = false;
    EACH (overload, signature_symbol(goal.module->signature, declaration)->overloads) {
        const Declaration *wider = overload.declaration;
        bool covers = wider->attributes.constructor;
        for (unsigned i = 0; covers && i < wider->arity; i++)
            covers = is_below(goal, declaration->arguments[i], wider->arguments[i]);
        if (covers && is_below(goal, wider->result, sort))
            return false;
        narrows |= covers;
    }
    return narrows;
}

static bool is_identity(const Declaration *declaration, Declarations constructors)
{
    EACH (constructor, constructors) {
        const Pattern *identity = constructor->attributes.identity;
        if (identity && identity->kind == PATTERN_APPLICATION && identity->declaration == declaration)
            return true;
    }
    return false;
}

Declarations unmarked_constructors(Goal goal, const Sort *sort)
{
    Declarations marked = marked_constructors(goal, sort), found = {0};
    EACH (member, goal.origin->closure)
        EACH (declaration, member->declarations)
            if (!declaration->attributes.constructor && is_below(goal, declaration->result, sort) &&
                (is_identity(declaration, marked) || narrows_constructor(goal, declaration, sort)))
                PUSH(found, declaration);
    return found;
}

static bool is_some_argument(Goal goal, const Sort *sort)
{
    EACH (member, goal.origin->closure)
        EACH (declaration, member->declarations)
            for (unsigned i = 0; i < declaration->arity; i++)
                if (declaration->arguments[i] == sort)
                    return true;
    return false;
}

/* A `mod*` often marks one special value `constr`, such as an intruder among principals, and means the sort to have
 * others. It does not mean that of Zero in `[Zero < Nat]`, which no operator takes. */
static bool has_unnamed_values(Goal goal, const Sort *sort, Declarations constructors)
{
    if (!strchr(sort->owner->keyword, '*') || constructors.count != 1 || constructors.items[0]->arity)
        return false;
    /* In `[Elt < Maybe]` with `op none : -> Maybe`, the other values are those of Elt. */
    EACH (info, goal.module->signature->sorts)
        if (info.sort && is_below(goal, info.sort, sort) && !marked_constructors(goal, info.sort).count)
            return false;
    return is_some_argument(goal, sort);
}

static bool is_constructed_sort(Goal goal, const Sort *sort)
{
    Declarations constructors = marked_constructors(goal, sort);
    return constructors.count && !sort->literal && !has_unnamed_values(goal, sort, constructors);
}

Sorts unconstructed_sorts(Goal goal, const Sort *sort)
{
    Sorts all = {0}, greatest = {0};
    EACH (info, goal.module->signature->sorts)
        if (info.sort && !info.sort->universal && is_below(goal, info.sort, sort) &&
            !is_constructed_sort(goal, info.sort))
            PUSH(all, info.sort);
    EACH (one, all) {
        bool is_greatest = true;
        EACH (other, all)
            is_greatest &= one == other || !is_below(goal, one, other);
        if (is_greatest)
            PUSH(greatest, one);
    }
    return greatest;
}

static bool includes_base(Goal goal, Declarations constructors, const Sort *sort)
{
    EACH (constructor, constructors) {
        bool recurs = false;
        for (unsigned i = 0; i < constructor->arity; i++)
            recurs |= is_below(goal, constructor->arguments[i], sort);
        if (!recurs)
            return true;
    }
    return false;
}

bool has_base(Goal goal, const Sort *sort)
{
    return includes_base(goal, marked_constructors(goal, sort), sort) ||
           includes_base(goal, unmarked_constructors(goal, sort), sort) || unconstructed_sorts(goal, sort).count;
}

const char *gap_in_constructors(Goal goal, const Sort *sort)
{
    Sorts sorts = unconstructed_sorts(goal, sort);
    Declarations operators = unmarked_constructors(goal, sort);
    if (sorts.count && sorts.items[0]->literal)
        return format_string("that the cases of %s may leave out the literals of %s", sort->name, sorts.items[0]->name);
    if (sorts.count && marked_constructors(goal, sorts.items[0]).count)
        return format_string("that the loose sort %s has only one value", sorts.items[0]->name);
    if (sorts.count)
        return format_string("that the cases of %s may leave out %s, which has no constructor", sort->name,
                             sorts.items[0]->name);
    if (operators.count)
        return format_string("that the cases of %s may leave out '%s', which is not 'constr'", sort->name,
                             notation_spelling(&operators.items[0]->notation));
    if (!has_base(goal, sort))
        return format_string("that %s has no values, since each of its constructors takes one", sort->name);
    return NULL;
}
