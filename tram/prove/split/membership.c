/* No operator is taken for membership because of its name. It must be false of the empty bag, and must pass over any
 * element other than the one that it looks for. By induction, it is then true only of a bag that has that element. */
#include "tram/prove/split/membership.h"

#include "tram/prove/values.h"

bool joins_bags(const Declaration *declaration)
{
    unsigned wanted = THEORY_ASSOC | THEORY_COMM | THEORY_MATCHES_IDENTITY;
    const Attributes *attributes = &declaration->attributes;
    return attributes->constructor && (attributes->theory & wanted) == wanted && attributes->identity &&
           declaration->arguments[0] == declaration->result && declaration->arguments[1] == declaration->result;
}

/* The one operator that makes all the bags of the sort out of such elements, or NULL. */
static const Declaration *join_of(const Workspace *space, const Sort *bag, const Sort *element)
{
    const Signature *signature = space->signature;
    SortId whole = signature_sort(signature, bag), part = signature_sort(signature, element);
    Declarations constructors = marked_constructors(space->goal, bag);
    const Declaration *join = NULL;
    EACH (constructor, constructors)
        if (joins_bags(constructor) && constructor->result == bag)
            join = constructor;
    if (!join || part == whole || !sort_at_most(signature, part, whole))
        return NULL;
    const Declaration *empty = join->attributes.identity->declaration;
    EACH (constructor, constructors)
        if (constructor != join && constructor != empty &&
            !sort_at_most(signature, signature_sort(signature, constructor->result), part))
            return NULL;
    Sorts unconstructed = unconstructed_sorts(space->goal, bag);
    EACH (sort, unconstructed)
        if (!sort_at_most(signature, signature_sort(signature, sort), part))
            return NULL;
    return join;
}

static const Pattern *test_of(Workspace *space, const Symbol *test, unsigned side, const Pattern *element,
                              const Pattern *bag)
{
    return workspace_apply(space, test, (const Pattern *[]){side ? element : bag, side ? bag : element});
}

/* `side` is the argument that takes the bag. */
static bool is_membership(const Workspace *outer, const Pattern *atom, unsigned side, const Declaration *join)
{
    const Sort *element = atom->declaration->arguments[1 - side];
    Name name = name_of(&outer->goal.library->names, "x");
    const Pattern *made[3];
    Variable wanted[] = {{name, element}, {name, element}, {name, join->result}};
    Workspace *space = workspace_new(goal_with_constants(outer->goal, wanted, LENGTH(wanted), made), outer->caution);
    const Pattern *sought = workspace_share(space, made[0]), *other = workspace_share(space, made[1]);
    const Pattern *rest = workspace_share(space, made[2]);
    const Pattern *bag =
        workspace_apply(space, signature_symbol(space->signature, join), (const Pattern *[]){other, rest});
    Case apart =
        case_assume(space, (Case){.goal = space->goal}, workspace_connect(space, "_ = _", sought, other), false);

    const Pattern *in_empty =
        test_of(space, atom->symbol, side, sought, workspace_import(space, join->attributes.identity));
    return workspace_reduce(space, space->goal, in_empty) == space->falsehood &&
           workspace_reduce(space, apart.goal, test_of(space, atom->symbol, side, sought, bag)) ==
               test_of(space, atom->symbol, side, sought, rest);
}

/* Whether some third operator takes such bags, and so might gain by seeing an element. */
static bool has_other_reader(const Workspace *space, const Declaration *test, const Declaration *join)
{
    EACH (member, space->goal.origin->closure)
        EACH (declaration, member->declarations)
            for (unsigned i = 0; declaration != test && declaration != join && i < declaration->arity; i++)
                if (declaration->arguments[i] == join->result)
                    return true;
    return false;
}

static const Pattern *unused_rest(const Case *given, Patterns rests, const Sort *sort)
{
    EACH (rest, rests) {
        bool used = rest->declaration->result != sort;
        EACH (atom, given->split)
            used = used || term_contains(atom, rest);
        if (!used)
            return rest;
    }
    return NULL;
}

const Pattern *spelt_membership(Workspace *space, const Case *given, Patterns rests, bool only_owise)
{
    EACH (fact, given->facts) {
        const Pattern *atom = fact->atom;
        if (!atom || !fact->truth || atom->count != 2 || atom->declaration->owner->standard ||
            (only_owise && !map_get(&space->caution->memberships, atom->symbol)))
            continue;
        for (unsigned side = 0; side < 2; side++) {
            const Pattern *bag = atom->arguments[side], *element = atom->arguments[1 - side];
            const Sort *const *sorts = atom->declaration->arguments;
            const Pattern *rest = unused_rest(given, rests, sorts[side]);
            const Declaration *join = rest ? join_of(space, sorts[side], sorts[1 - side]) : NULL;
            if (!join || bag->sort != rest->sort || bag->declaration == join || term_contains(element, bag) ||
                !(only_owise || has_other_reader(space, atom->declaration, join)) ||
                !is_membership(space, atom, side, join))
                continue;
            const Symbol *symbol = signature_symbol(space->signature, join);
            return workspace_connect(space, "_ = _", bag,
                                     workspace_apply(space, symbol, (const Pattern *[]){element, rest}));
        }
    }
    return NULL;
}
