/* Draws terms and patterns of a given sort, from what is in scope. */
#include "tests/random/generator.h"

void enter_scope(Generator *generator, Layer layer, int limit)
{
    generator->layer = layer;
    generator->limit = limit;
    generator->recursive = generator->variable_count = generator->smaller_count = generator->repeat_count = 0;
    generator->count = generator->favourite = NULL;
}

typedef struct {
    int head; /* 0 if there is none */
    const Typing *typing;
} Pick;

/* A declaration that gives the sort, of an operator from `first` up to `limit`. */
static Pick pick_operator(Generator *generator, int sort, int first, int limit, bool constant)
{
    Pick picks[MOST_OPERATORS];
    int count = 0;
    for (int i = first; i < limit; i++) {
        const Function *head = &generator->specification->operators[i];
        if (head->layer > generator->layer || i == generator->endless || (constant && head->arity))
            continue;
        int widest = 0;
        while (widest < head->typing_count &&
               !sort_within(generator->specification, head->typings[widest].result, sort))
            widest++;
        if (widest < head->typing_count)
            picks[count++] = (Pick){i, &head->typings[widest]};
    }
    if (!count)
        return (Pick){0};
    Pick pick = picks[below(generator, count)];
    const Typing *other = draw_typing(generator, pick.head);
    return (Pick){pick.head, other > pick.typing ? other : pick.typing};
}

const Typing *draw_typing(Generator *generator, int head)
{
    const Function *declared = &generator->specification->operators[head];
    return &declared->typings[chance(generator, 70) ? below(generator, declared->typing_count) : 0];
}

static Tree *pick_tree(Generator *generator, Tree *const *trees, int count, int sort)
{
    Tree *picked = NULL;
    for (int i = 0, seen = 0; i < count; i++)
        if (sort_within(generator->specification, tree_sort(generator->specification, trees[i]), sort) &&
            below(generator, ++seen) == 0)
            picked = trees[i];
    return picked;
}

static Tree *numeral(Generator *generator, int sort)
{
    for (;;) {
        Tree tree = {OPERATOR_NUMERAL,
                     .number = chance(generator, 15) ? -1 - below(generator, 3) : below(generator, 4)};
        if (sort_within(generator->specification, tree_sort(generator->specification, &tree), sort))
            return tree_of_number(generator->specification, tree.number);
    }
}

static Tree *constant(Generator *generator, int sort, int limit)
{
    bool named = sort >= TOP_SORT || uses(generator, FEATURE_SYMBOLS, 40);
    bool alias =
        limit >= generator->aliases_end && uses(generator, FEATURE_SHARING, generator->variable_count ? 10 : 50);
    int head = alias ? pick_operator(generator, sort, generator->first_defined, generator->aliases_end, true).head : 0;
    if (!head && named)
        head = pick_operator(generator, sort, OPERATOR_FIRST_FREE, limit, true).head;
    if (!head && sort == TRUTH_SORT)
        head = chance(generator, 60) ? OPERATOR_TRUE : OPERATOR_FALSE;
    return head ? tree_new(generator->specification, head) : numeral(generator, sort);
}

static Tree *counter(Generator *generator, int sort, int count)
{
    if (sort != TOP_SORT)
        return tree_of_number(generator->specification, count);
    return count ? tree_of(generator->specification, generator->successor, counter(generator, sort, count - 1), NULL)
                 : constant(generator, sort, generator->first_defined);
}

/* A copy in which the arguments of a comm operator may have changed places, an alias may have given way to its
 * value, and this share of the other leaves are new. */
static Tree *vary(Generator *generator, Tree *tree, unsigned percent)
{
    Specification *specification = generator->specification;
    const Function *head = &specification->operators[tree->head];
    if (generator->values[tree->head] && chance(generator, 70))
        return generator->values[tree->head];
    if (!head->arity)
        return chance(generator, percent) ? constant(generator, tree_sort(specification, tree), generator->limit)
                                          : tree;
    Tree *copy = tree_new(specification, tree->head);
    copy->number = tree->number;
    bool swapped = head->comm && chance(generator, 50);
    for (int i = 0; i < head->arity; i++)
        copy->arguments[i] = vary(generator, tree->arguments[swapped ? 1 - i : i], percent);
    return copy;
}

Tree *draw_application(Generator *generator, int head, const Typing *typing, int depth)
{
    Specification *specification = generator->specification;
    const Function *declared = &specification->operators[head];
    Tree *tree = tree_new(specification, head);
    for (int i = 0; i < declared->arity; i++) {
        int sort = typing->arguments[i];
        if (uses(generator, FEATURE_ERROR_SORTS, 20))
            sort = specification->kinds[sort];
        /* Only the depths of two elements that look alike decide their order. */
        bool alike = i == 1 && declared->comm && uses(generator, FEATURE_COMPARISONS | FEATURE_SHARING, 40);
        /* A nest of one assoc operator is one level. */
        int part_depth = declared->assoc && chance(generator, head < OPERATOR_FIRST_FREE ? 15 : 50) ? depth : depth - 1;
        tree->arguments[i] = alike ? vary(generator, tree->arguments[0], 60) : draw_term(generator, sort, part_depth);
    }
    if (declared->loops && chance(generator, 85))
        tree->arguments[0] = counter(generator, declared->typings[0].arguments[0], 1 + below(generator, 6));
    return tree;
}

/* NULL if no operator from `first` up to `limit` gives the sort. */
static Tree *any_application(Generator *generator, int sort, int first, int limit, int depth)
{
    Pick pick = pick_operator(generator, sort, first, limit, false);
    return pick.head ? draw_application(generator, pick.head, pick.typing, depth) : NULL;
}

static int draw_equality(Generator *generator)
{
    return uses(generator, FEATURE_COMPARISONS, 20) ? OPERATOR_SURELY_EQUAL : OPERATOR_EQUAL + below(generator, 2);
}

Tree *draw_twin_comparison(Generator *generator, Tree *term)
{
    int head = draw_equality(generator);
    return tree_of(generator->specification, head, term, vary(generator, term, 5));
}

/* Two terms that are drawn apart are hardly ever equal, so the second is often made from the first. */
static Tree *comparison(Generator *generator, int depth)
{
    Specification *specification = generator->specification;
    int kind = specification->kinds[draw_sort(generator)];
    if (uses(generator, FEATURE_COMPARISONS, 60))
        return draw_twin_comparison(generator, draw_term(generator, kind, kind >= TOP_SORT ? 2 : depth - 1));
    bool of_sort = uses(generator, FEATURE_COMPARISONS, 40);
    Tree *test = tree_new(specification, of_sort ? OPERATOR_HAS_SORT : draw_equality(generator));
    test->arguments[0] = draw_term(generator, kind, depth - 1);
    if (of_sort)
        test->number = draw_subsort(generator, kind);
    else
        test->arguments[1] = draw_term(generator, kind, depth - 1);
    return test;
}

static Tree *built_in_term(Generator *generator, int sort, int depth)
{
    if (uses(generator, FEATURE_CONDITIONS, 10)) {
        Tree *tree = tree_new(generator->specification, OPERATOR_IF);
        for (int i = 0; i < 3; i++)
            tree->arguments[i] = draw_term(generator, i ? sort : TRUTH_SORT, i ? depth - 1 : 2);
        return tree;
    }
    if (sort >= TOP_SORT || chance(generator, sort == TRUTH_SORT ? 30 : 50))
        return NULL;
    if (sort != TRUTH_SORT)
        return any_application(generator, sort, OPERATOR_SUCCESSOR, OPERATOR_FIRST_FREE, depth);
    if (uses(generator, FEATURE_CONNECTIVES, 40))
        return any_application(generator, sort, OPERATOR_NOT, OPERATOR_LESS, depth);
    if (uses(generator, FEATURE_NUMBERS, 35))
        return any_application(generator, sort, OPERATOR_LESS, OPERATOR_SUCCESSOR, depth);
    return comparison(generator, depth);
}

static Tree *recursive_call(Generator *generator, int sort, int depth)
{
    const Typing *typing = &generator->specification->operators[generator->recursive].typings[0];
    Tree *smaller = generator->count
                        ? generator->count
                        : pick_tree(generator, generator->variables, generator->smaller_count, typing->arguments[0]);
    if (!smaller || !sort_within(generator->specification, typing->result, sort))
        return NULL;
    Tree *call = draw_application(generator, generator->recursive, draw_typing(generator, generator->recursive),
                                  generator->count ? 1 + chance(generator, 30) : depth);
    call->arguments[0] = smaller;
    return call;
}

static Tree *compound(Generator *generator, int sort, int depth)
{
    /* Equal subterms tempt a compiler to share them. */
    Tree *tree = chance(generator, 15) ? pick_tree(generator, generator->repeats, generator->repeat_count, sort) : NULL;
    if (!tree && generator->recursive && chance(generator, !generator->count ? 35 : depth < LOOP_DEPTH ? 70 : 20))
        tree = recursive_call(generator, sort, depth);
    if (!tree)
        tree = built_in_term(generator, sort, depth);
    /* Constructors keep the uses of a shared variable in sight. */
    int constructors_end = generator->limit < generator->first_defined ? generator->limit : generator->first_defined;
    if (!tree && generator->favourite && chance(generator, 85))
        tree = any_application(generator, sort, generator->constants_end, constructors_end, depth);
    if (!tree && chance(generator, generator->variable_count ? 25 : 45))
        tree = any_application(generator, sort, generator->first_defined, generator->limit, depth);
    if (!tree)
        tree = any_application(generator, sort, generator->constants_end, generator->limit, depth);
    if (tree && generator->repeat_count < MOST_REPEATS)
        generator->repeats[generator->repeat_count++] = tree;
    return tree;
}

Tree *draw_term(Generator *generator, int sort, int depth)
{
    if (sort == TOP_SORT && generator->endless && chance(generator, 3))
        return tree_new(generator->specification, generator->endless);
    Tree *tree =
        depth > 0 && chance(generator, generator->favourite ? 60 : 75) ? compound(generator, sort, depth) : NULL;
    if (!tree && generator->favourite && chance(generator, 70))
        tree = pick_tree(generator, &generator->favourite, 1, sort);
    if (!tree && chance(generator, generator->favourite ? 50 : 85))
        tree = pick_tree(generator, generator->variables, generator->variable_count, sort);
    return tree ? tree : constant(generator, sort, generator->limit);
}

Tree *new_variable(Generator *generator, int sort)
{
    Tree *tree = tree_new(generator->specification, OPERATOR_VARIABLE);
    tree->sort = sort;
    tree->number = generator->variable_count;
    return generator->variables[generator->variable_count++] = tree;
}

static Tree *variable(Generator *generator, int sort)
{
    Tree *tree =
        chance(generator, 8) ? pick_tree(generator, generator->variables, generator->variable_count, sort) : NULL;
    return tree ? tree : new_variable(generator, chance(generator, 15) ? draw_subsort(generator, sort) : sort);
}

/* Mostly a constructor. A number that is stuck may have `s`, `p` or `-` on top. */
static Pick pick_pattern_operator(Generator *generator, int sort)
{
    if (sort != TRUTH_SORT && sort < TOP_SORT && uses(generator, FEATURE_SYMBOLS, 20))
        return pick_operator(generator, sort, OPERATOR_SUCCESSOR, OPERATOR_PLUS, false);
    int limit = chance(generator, 5) ? generator->limit : generator->first_defined;
    return pick_operator(generator, sort, OPERATOR_FIRST_FREE, limit, false);
}

Tree *draw_pattern(Generator *generator, int sort, int depth, unsigned variable_percent)
{
    if (chance(generator, depth ? variable_percent : 75))
        return variable(generator, sort);
    Pick pick = depth ? pick_pattern_operator(generator, sort) : (Pick){0};
    const Function *head = &generator->specification->operators[pick.head];
    if (!pick.head || (sort < TOP_SORT && !head->arity))
        return constant(generator, sort, generator->first_defined);
    Tree *tree = tree_new(generator->specification, pick.head);
    for (int i = 0; i < head->arity; i++) {
        tree->arguments[i] = draw_pattern(generator, pick.typing->arguments[i], depth - 1, 60);
        if (head->identity && tree->arguments[i]->head == head->identity)
            tree->arguments[i] = variable(generator, TOP_SORT);
    }
    return tree;
}
