/* Draws the sorts and the operators. */
#include "tests/random/generator.h"

#include <stdio.h>
#include <string.h>

int draw_subsort(Generator *generator, int upper)
{
    for (;;) {
        int sort = below(generator, MOST_SORTS);
        if (sort_within(generator->specification, sort, upper))
            return sort;
    }
}

static int draw_own_kind(Generator *generator)
{
    return uses(generator, FEATURE_KINDS, 30) ? OTHER_SORT : TOP_SORT;
}

int draw_sort(Generator *generator)
{
    int number_sort = generator->specification->number_sort;
    if (uses(generator, FEATURE_NUMBERS, 35))
        return uses(generator, FEATURE_SYMBOLS | FEATURE_SUBSORTS, 45) ? draw_subsort(generator, number_sort)
                                                                       : number_sort;
    if (uses(generator, FEATURE_CONNECTIVES, 8))
        return TRUTH_SORT;
    int kind = draw_own_kind(generator);
    return chance(generator, 75) ? kind : draw_subsort(generator, kind);
}

Function *add_operator(Generator *generator, const char *prefix, int arity, int result)
{
    Specification *specification = generator->specification;
    Function *head = &specification->operators[specification->operator_count];
    snprintf(head->name, sizeof head->name, "%s%d", prefix, specification->operator_count++ - OPERATOR_FIRST_FREE);
    head->arity = arity;
    head->typing_count = 1;
    head->typings[0].result = result;
    for (int i = 0; i < arity; i++)
        head->typings[0].arguments[i] = draw_sort(generator);
    return head;
}

static void choose_strategy(Generator *generator, Function *head)
{
    if (chance(generator, 40)) {
        for (int i = 1; i <= head->arity; i++)
            head->steps[head->step_count++] = i;
    } else {
        for (int left = below(generator, head->arity + 3); left > 0; left--) {
            int step = below(generator, head->arity + 1);
            head->steps[head->step_count++] = uses(generator, FEATURE_ON_DEMAND, 40) ? -step : step;
        }
    }
    if (!head->step_count || chance(generator, 70))
        head->steps[head->step_count++] = 0;
    bool distinct = head->steps[0] > 0 && head->steps[1] > 0 && head->steps[0] != head->steps[1];
    head->parallel = chance(generator, 50) && distinct && generator->features & FEATURE_GROUPS;
}

/* Leaves out at least one argument. */
static void freeze(Generator *generator, Function *head)
{
    int frozen = 1 + below(generator, head->arity);
    for (int i = 1; i <= head->arity; i++)
        if (i != frozen && chance(generator, 70))
            head->steps[head->step_count++] = i;
    head->steps[head->step_count++] = 0;
}

/* Mostly a sort strictly below this one, if there is any. */
static int draw_lower_sort(Generator *generator, int upper)
{
    int sort = upper;
    for (int tries = 0; sort == upper && tries < 4; tries++)
        sort = draw_subsort(generator, upper);
    return sort;
}

/* Adds a declaration below the narrowest, unless the arguments that it draws are the same. Often it takes and gives one
 * sort, as `+` on NzNat does, so that the sort of an answer tells of the sorts deep inside it. */
static void overload(Generator *generator, Function *head)
{
    const Typing *wide = &head->typings[head->typing_count - 1];
    Typing narrow = {.result = draw_lower_sort(generator, wide->result)};
    bool uniform = chance(generator, 70);
    bool differs = false;
    for (int i = 0; i < head->arity; i++) {
        bool fits = uniform && sort_within(generator->specification, narrow.result, wide->arguments[i]);
        narrow.arguments[i] = fits ? narrow.result : draw_subsort(generator, wide->arguments[i]);
        differs |= narrow.arguments[i] != wide->arguments[i];
    }
    if (differs)
        head->typings[head->typing_count++] = narrow;
}

/* Takes the name of an earlier operator, if the kind of the first argument tells it from all that have that name. */
static void borrow_name(Generator *generator, Function *head)
{
    Specification *specification = generator->specification;
    Function *first = &specification->operators[OPERATOR_FIRST_FREE];
    const Function *lender = first + below(generator, (int)(head - first));
    if (lender->arity != head->arity || lender->mixfix)
        return;
    for (const Function *other = first; other < head; other++)
        if (strcmp(other->name, lender->name) == 0 &&
            specification->kinds[other->typings[0].arguments[0]] == specification->kinds[head->typings[0].arguments[0]])
            return;
    memcpy(head->name, lender->name, sizeof head->name);
}

static Function *add_free_operator(Generator *generator, const char *prefix, int arity, int result, bool frozen)
{
    Function *head = add_operator(generator, prefix, arity, result);
    if (frozen)
        freeze(generator, head);
    else if (arity && uses(generator, FEATURE_STRATEGIES, 40))
        choose_strategy(generator, head);
    /* A plan takes few liberties once it meets a defined operator whose declarations have different strategies. */
    if (uses(generator, FEATURE_OVERLOADING, generator->first_defined ? 25 : 85)) {
        overload(generator, head);
        if (chance(generator, 20))
            overload(generator, head);
    }
    if (arity && uses(generator, FEATURE_KINDS, 70))
        borrow_name(generator, head);
    head->memo = uses(generator, FEATURE_MEMO, 25);
    return head;
}

/* Its name tells canonical_answer what the theory is. */
static void add_theory_operator(Generator *generator)
{
    static const char *const names[2][2] = {{"with", "swap"}, {"list", "bag"}};
    bool assoc = chance(generator, 70), comm = chance(generator, 65);
    Function *head = add_operator(generator, names[assoc][comm], 2, TOP_SORT);
    head->typings[0] = (Typing){{TOP_SORT, TOP_SORT}, TOP_SORT};
    head->mixfix = true;
    head->assoc = assoc;
    head->comm = comm;
    head->idem = chance(generator, 15);
    head->identity = chance(generator, 40) ? OPERATOR_FIRST_FREE : 0;
    head->matches_identity = head->identity && chance(generator, 75);
    int sort = draw_subsort(generator, TOP_SORT);
    if (sort != TOP_SORT && !head->identity && uses(generator, FEATURE_OVERLOADING, 50))
        head->typings[head->typing_count++] = (Typing){{sort, sort}, sort};
}

static void add_sorts(Generator *generator)
{
    if (generator->features & FEATURE_KINDS)
        sort_add(generator->specification, OTHER_SORT, OTHER_SORT);
    for (int count = generator->features & FEATURE_SUBSORTS ? 1 + below(generator, 1 + below(generator, 4)) : 0, i = 1;
         i <= count; i++)
        sort_add(generator->specification, OTHER_SORT + i, draw_subsort(generator, draw_own_kind(generator)));
}

/* The first is the identity of every theory. Each of the user's sorts has at least one. */
static void add_constants(Generator *generator)
{
    Specification *specification = generator->specification;
    add_operator(generator, "k", 0, TOP_SORT);
    for (int sort = 0; sort < MOST_SORTS; sort++)
        if (specification->uppers[sort] && (sort >= TOP_SORT || uses(generator, FEATURE_SYMBOLS, 75)))
            add_operator(generator, "k", 0, sort);
    for (int left = uses(generator, FEATURE_THEORIES, 70) ? 2 : 0; left > 0; left--)
        add_operator(generator, "k", 0, TOP_SORT);
    if (uses(generator, FEATURE_SYMBOLS, 50))
        add_operator(generator, "k", 0, TRUTH_SORT);
    generator->constants_end = specification->operator_count;
}

static void add_constructors(Generator *generator)
{
    /* The first can hold two terms side by side, and the second is the one that is surest to freeze. */
    for (int i = 0, count = 2 + below(generator, 1 + below(generator, 3)); i < count; i++) {
        int arity = i ? 1 + chance(generator, 35) : 2, kind = draw_own_kind(generator);
        int result = chance(generator, 80) ? kind : draw_subsort(generator, kind);
        add_free_operator(generator, "c", arity, result,
                          uses(generator, FEATURE_FREEZING,
                               i == 0   ? 10
                               : i == 1 ? 100
                                        : 50));
    }
    for (int left = generator->features & FEATURE_THEORIES ? 1 + below(generator, 2) : 0; left > 0; left--)
        add_theory_operator(generator);
    if (generator->features & FEATURE_LOOPS) {
        generator->successor = generator->specification->operator_count;
        add_operator(generator, "c", 1, TOP_SORT)->typings[0].arguments[0] = TOP_SORT;
    }
}

static void add_defined_operator(Generator *generator)
{
    int arity = chance(generator, 15) ? 0 : 1 + below(generator, 3);
    bool predicate =
        uses(generator, FEATURE_CONDITIONS, 20) || uses(generator, FEATURE_CONNECTIVES | FEATURE_COMPARISONS, 35);
    int result = predicate ? TRUTH_SORT : draw_sort(generator);
    Function *head = add_free_operator(generator, result == TRUTH_SORT ? "p" : "f", arity, result, false);
    int counter = head->typings[0].arguments[0];
    bool countable = counter == TOP_SORT || (counter && counter == generator->specification->number_sort);
    head->loops = arity && countable && uses(generator, FEATURE_LOOPS, 70);
}

/* An alias is a constant that rewrites to another: the least term that differs from its value in order and in sort.
 * A copier has one equation, which takes its argument unreduced and uses it several times. */
static void add_sharing(Generator *generator)
{
    Specification *specification = generator->specification;
    bool shares = generator->features & FEATURE_SHARING;
    int kinds[3];
    for (int i = 0; shares && i < 3; i++)
        add_operator(generator, "a", 0, kinds[i] = specification->kinds[draw_sort(generator)]);
    generator->aliases_end = specification->operator_count;
    for (int left = shares ? 4 + below(generator, 9) : 0; left > 0; left--) {
        int result = uses(generator, FEATURE_CONNECTIVES, 40) ? TRUTH_SORT : specification->kinds[draw_sort(generator)];
        add_operator(generator, "f", 1, result)->typings[0].arguments[0] = kinds[below(generator, 3)];
    }
    generator->copiers_end = specification->operator_count;
}

void add_signature(Generator *generator)
{
    add_sorts(generator);
    add_constants(generator);
    add_constructors(generator);
    generator->first_defined = generator->specification->operator_count;
    add_sharing(generator);
    for (int left = generator->features & FEATURE_SHARING ? 2 + below(generator, 4) : 3 + below(generator, 6); left > 0;
         left--)
        add_defined_operator(generator);
}
