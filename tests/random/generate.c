/* A right side uses only earlier operators, or its own with a smaller first argument, so nearly every goal
 * terminates. The naive rewriter weeds out the rest. */
#include "tests/random/generate.h"

#include "tests/fixture/random.h"
#include "tests/random/naive.h"

#include <stdlib.h>

enum { LOOP_DEPTH = 3, GOAL_TRIES = 3 };

typedef struct {
    Specification *specification;
    Random random;
    unsigned features;
    int successor;              /* the constructor that a loop counts with, unless it has numbers */
    int first_defined, endless; /* operators' numbers; those before the first are constructors */

    /* The scope of the equation or goal in hand. */
    Layer layer;
    int limit;     /* operators from here on are out of reach */
    int recursive; /* but for this one, if it is not 0 */
    Tree *count;   /* in a loop, the first argument of that one */
    Tree *variables[MOST_VARIABLES], *calls[8];
    int variable_count, smaller_count, call_count; /* the first few variables lie inside the first argument */
} Generator;

static int below(Generator *generator, int bound)
{
    return (int)random_below(&generator->random, (unsigned)bound);
}

static bool chance(Generator *generator, unsigned percent)
{
    return random_chance(&generator->random, percent);
}

static bool uses(Generator *generator, Feature feature, unsigned percent)
{
    return generator->features & feature && chance(generator, percent);
}

static int subsort(Generator *generator, int upper)
{
    for (;;) {
        int sort = below(generator, generator->specification->sort_count);
        if (sort_within(generator->specification, sort, upper))
            return sort;
    }
}

static int any_sort(Generator *generator)
{
    if (uses(generator, FEATURE_NUMBERS, 30))
        return NUMBER_SORT;
    return chance(generator, 70) ? TOP_SORT : subsort(generator, TOP_SORT);
}

/* Operators */

static Function *add_operator(Generator *generator, const char *prefix, int arity, int result)
{
    Specification *specification = generator->specification;
    Function *head = &specification->operators[specification->operator_count];
    snprintf(head->name, sizeof head->name, "%s%d", prefix, specification->operator_count++ - OPERATOR_FIRST_FREE);
    head->arity = arity;
    head->wide.result = result;
    for (int i = 0; i < arity; i++)
        head->wide.arguments[i] = any_sort(generator);
    return head;
}

static void choose_strategy(Generator *generator, Function *head)
{
    if (chance(generator, 30)) {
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

static void overload(Generator *generator, Function *head)
{
    head->narrow.result = subsort(generator, head->wide.result);
    for (int i = 0; i < head->arity; i++) {
        head->narrow.arguments[i] = subsort(generator, head->wide.arguments[i]);
        head->overloaded |= head->narrow.arguments[i] != head->wide.arguments[i];
    }
}

static void add_free_operator(Generator *generator, const char *prefix, int arity, int result)
{
    Function *head = add_operator(generator, prefix, arity, result);
    if (arity && uses(generator, FEATURE_STRATEGIES, 40))
        choose_strategy(generator, head);
    if (uses(generator, FEATURE_OVERLOADING, 40))
        overload(generator, head);
    head->memo = uses(generator, FEATURE_MEMO, 25);
}

/* Its name tells canonical_answer what the theory is. */
static void add_theory_operator(Generator *generator)
{
    bool assoc = chance(generator, 70), comm = chance(generator, 60);
    Function *head = add_operator(generator,
                                  assoc && comm ? "bag"
                                  : assoc       ? "list"
                                  : comm        ? "swap"
                                                : "with",
                                  2, TOP_SORT);
    head->wide = (Typing){{TOP_SORT, TOP_SORT}, TOP_SORT};
    head->infix = true;
    head->assoc = assoc;
    head->comm = comm;
    head->idem = chance(generator, 15);
    head->identity = chance(generator, 45) ? OPERATOR_FIRST_FREE : 0;
    head->matches_identity = head->identity && chance(generator, 75);
    int sort = subsort(generator, TOP_SORT);
    head->overloaded = sort != TOP_SORT && !head->identity && uses(generator, FEATURE_OVERLOADING, 50);
    head->narrow = (Typing){{sort, sort}, sort};
}

static void add_signature(Generator *generator)
{
    Specification *specification = generator->specification;
    specification->numbers = generator->features & FEATURE_NUMBERS;
    for (int left = generator->features & FEATURE_SUBSORTS ? 1 + below(generator, 4) : 0; left > 0; left--) {
        int parent = subsort(generator, TOP_SORT);
        specification->parents[specification->sort_count++] = parent;
    }

    add_operator(generator, "k", 0, TOP_SORT);
    for (int sort = TOP_SORT; sort < specification->sort_count; sort++)
        add_operator(generator, "k", 0, sort);
    for (int left = 1 + below(generator, 3); left > 0; left--) {
        int arity = 1 + below(generator, 2);
        add_free_operator(generator, "c", arity, subsort(generator, TOP_SORT));
    }
    for (int left = generator->features & FEATURE_THEORIES ? 1 + below(generator, 2) : 0; left > 0; left--)
        add_theory_operator(generator);

    if (generator->features & FEATURE_LOOPS) {
        generator->successor = specification->operator_count;
        add_operator(generator, "c", 1, TOP_SORT)->wide.arguments[0] = TOP_SORT;
    }

    generator->first_defined = specification->operator_count;
    for (int left = 3 + below(generator, 6); left > 0; left--) {
        int arity = below(generator, 4);
        bool predicate = uses(generator, FEATURE_CONDITIONS | FEATURE_CONNECTIVES, 25);
        add_free_operator(generator, predicate ? "p" : "f", arity, predicate ? TRUTH_SORT : any_sort(generator));
        Function *head = &specification->operators[specification->operator_count - 1];
        head->loops = arity && head->wide.arguments[0] <= TOP_SORT && uses(generator, FEATURE_LOOPS, 65);
    }
}

/* Terms */

static Tree *numeral(Generator *generator, int value)
{
    Tree *tree = tree_new(generator->specification, OPERATOR_NUMERAL);
    tree->number = value;
    return tree;
}

/* One from `first` up to `limit` that can give the sort, or 0. */
static int pick_operator(Generator *generator, int sort, int first, int limit, bool constant)
{
    int picked = 0;
    for (int i = first, seen = 0; i < limit; i++) {
        const Function *head = &generator->specification->operators[i];
        bool fits = sort_within(generator->specification, head->wide.result, sort) && head->layer <= generator->layer;
        if (fits && i != generator->endless && !(constant && head->arity) && below(generator, ++seen) == 0)
            picked = i;
    }
    return picked;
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

static Tree *constant(Generator *generator, int sort, int limit)
{
    if (sort == NUMBER_SORT)
        return numeral(generator, below(generator, 4));
    if (sort == TRUTH_SORT)
        return tree_new(generator->specification, chance(generator, 60) ? OPERATOR_TRUE : OPERATOR_FALSE);
    return tree_new(generator->specification, pick_operator(generator, sort, OPERATOR_FIRST_FREE, limit, true));
}

static Tree *term(Generator *generator, int sort, int depth);

static const Typing *pick_typing(Generator *generator, int head)
{
    const Function *declared = &generator->specification->operators[head];
    return declared->overloaded && chance(generator, 40) ? &declared->narrow : &declared->wide;
}

static Tree *apply_to(Generator *generator, int head, Tree *first, Tree *second)
{
    Tree *tree = tree_new(generator->specification, head);
    tree->arguments[0] = first;
    tree->arguments[1] = second;
    return tree;
}

static Tree *counter(Generator *generator, int sort, int count)
{
    if (sort == NUMBER_SORT)
        return numeral(generator, count);
    return count ? apply_to(generator, generator->successor, counter(generator, sort, count - 1), NULL)
                 : constant(generator, sort, generator->first_defined);
}

static Tree *application(Generator *generator, int head, int depth)
{
    Tree *tree = tree_new(generator->specification, head);
    const Typing *typing = pick_typing(generator, head);
    for (int i = 0; i < generator->specification->operators[head].arity; i++) {
        int sort = typing->arguments[i];
        tree->arguments[i] =
            term(generator, sort > TOP_SORT && uses(generator, FEATURE_ERROR_SORTS, 20) ? TOP_SORT : sort, depth - 1);
    }
    const Function *declared = &generator->specification->operators[head];
    if (declared->loops && chance(generator, 85))
        tree->arguments[0] = counter(generator, declared->wide.arguments[0], 1 + below(generator, 6));
    return tree;
}

static Tree *built_in_term(Generator *generator, int sort, int depth)
{
    if (uses(generator, FEATURE_CONDITIONS, 10)) {
        Tree *tree = tree_new(generator->specification, OPERATOR_IF);
        for (int i = 0; i < 3; i++)
            tree->arguments[i] = term(generator, i ? sort : TRUTH_SORT, i ? depth - 1 : 2);
        return tree;
    }
    if (sort == NUMBER_SORT && chance(generator, 40))
        return application(generator, chance(generator, 60) ? OPERATOR_PLUS : OPERATOR_MINUS, depth);
    if (sort != TRUTH_SORT || chance(generator, 30))
        return NULL;
    if (uses(generator, FEATURE_CONNECTIVES, 35))
        return application(generator, OPERATOR_NOT + below(generator, 3), depth);
    if (uses(generator, FEATURE_NUMBERS, 40))
        return application(generator, OPERATOR_LESS, depth);
    return application(generator, chance(generator, 50) ? OPERATOR_EQUAL : OPERATOR_UNEQUAL, depth);
}

static Tree *recursive_call(Generator *generator, int sort, int depth)
{
    const Typing *typing = &generator->specification->operators[generator->recursive].wide;
    Tree *smaller = generator->count
                        ? generator->count
                        : pick_tree(generator, generator->variables, generator->smaller_count, typing->arguments[0]);
    if (!smaller || !sort_within(generator->specification, typing->result, sort))
        return NULL;
    Tree *call = application(generator, generator->recursive, generator->count ? 1 + chance(generator, 30) : depth);
    call->arguments[0] = smaller;
    return call;
}

static Tree *compound(Generator *generator, int sort, int depth)
{
    /* Equal subterms tempt a compiler to share them. */
    Tree *tree = chance(generator, 15) ? pick_tree(generator, generator->calls, generator->call_count, sort) : NULL;
    if (!tree && generator->recursive && chance(generator, !generator->count ? 35 : depth < LOOP_DEPTH ? 70 : 20))
        tree = recursive_call(generator, sort, depth);
    if (!tree)
        tree = built_in_term(generator, sort, depth);
    int first = chance(generator, 30) ? generator->first_defined : OPERATOR_FIRST_FREE;
    int head = tree ? 0 : pick_operator(generator, sort, first, generator->limit, false);
    if (head)
        tree = application(generator, head, depth);
    if (tree && generator->call_count < (int)(sizeof generator->calls / sizeof(Tree *)))
        generator->calls[generator->call_count++] = tree;
    return tree;
}

static Tree *term(Generator *generator, int sort, int depth)
{
    if (sort == TOP_SORT && generator->endless && chance(generator, 3))
        return tree_new(generator->specification, generator->endless);
    Tree *tree = depth > 0 && chance(generator, 80) ? compound(generator, sort, depth) : NULL;
    if (!tree && chance(generator, 85))
        tree = pick_tree(generator, generator->variables, generator->variable_count, sort);
    return tree ? tree : constant(generator, sort, generator->limit);
}

/* Patterns */

static Tree *new_variable(Generator *generator, int sort)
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
    return tree ? tree : new_variable(generator, chance(generator, 15) ? subsort(generator, sort) : sort);
}

static bool is_identity_of(const Generator *generator, const Tree *tree, int head)
{
    return tree->head && tree->head == generator->specification->operators[head].identity;
}

static Tree *pattern(Generator *generator, int sort, int depth, unsigned variable_percent)
{
    if (chance(generator, depth ? variable_percent : 75))
        return variable(generator, sort);
    int limit = chance(generator, 5) ? generator->limit : generator->first_defined;
    int head = depth ? pick_operator(generator, sort, OPERATOR_FIRST_FREE, limit, false) : 0;
    if (!head)
        return constant(generator, sort, generator->first_defined);
    Tree *tree = tree_new(generator->specification, head);
    const Typing *typing = pick_typing(generator, head);
    for (int i = 0; i < generator->specification->operators[head].arity; i++) {
        tree->arguments[i] = pattern(generator, typing->arguments[i], depth - 1, 60);
        if (is_identity_of(generator, tree->arguments[i], head))
            tree->arguments[i] = variable(generator, TOP_SORT);
    }
    return tree;
}

/* Equations and goals */

static void enter_scope(Generator *generator, Layer layer, int limit)
{
    generator->layer = layer;
    generator->limit = limit;
    generator->recursive = generator->variable_count = generator->smaller_count = generator->call_count = 0;
    generator->count = NULL;
}

/* An identity could let such a left side match a term with another operator on top. */
static bool may_collapse(const Generator *generator, const Tree *left)
{
    const Function *operators = generator->specification->operators;
    for (int i = 0; operators[left->head].identity && i < 2; i++) {
        const Tree *part = left->arguments[i];
        if (part->head == OPERATOR_VARIABLE || operators[part->head].identity ||
            is_identity_of(generator, part, left->head))
            return true;
    }
    return false;
}

static bool same_tree(const Specification *specification, const Tree *one, const Tree *other)
{
    if (!one || !other)
        return one == other;
    bool same = one->head == other->head && one->number == other->number && one->sort == other->sort;
    for (int i = 0; same && i < specification->operators[one->head].arity; i++)
        same = same_tree(specification, one->arguments[i], other->arguments[i]);
    return same;
}

/* CafeOBJ moves or drops an equation that is written twice, which shows if the equations are not confluent. */
static bool is_repeated(const Specification *specification, const Equation *equation)
{
    for (int i = 0; i < specification->equation_count; i++) {
        const Equation *earlier = &specification->equations[i];
        if (same_tree(specification, earlier->left, equation->left) &&
            same_tree(specification, earlier->right, equation->right) &&
            same_tree(specification, earlier->condition, equation->condition))
            return true;
    }
    return false;
}

static void add_equation(Generator *generator, int head, Layer layer, bool catch_all)
{
    Specification *specification = generator->specification;
    const Function *declared = &specification->operators[head];
    int constants_end = OPERATOR_FIRST_FREE + 1 + specification->sort_count - TOP_SORT;
    enter_scope(generator, layer, head > constants_end ? head : constants_end);

    const Typing *typing = catch_all ? &declared->wide : pick_typing(generator, head);
    Equation equation = {.left = tree_new(specification, head), .layer = layer};
    for (int i = 0; i < declared->arity; i++) {
        Tree *argument = pattern(generator, typing->arguments[i], 2, catch_all ? 100 : i ? 65 : 25);
        equation.left->arguments[i] = argument;
        if (i == 0 && argument->head != OPERATOR_VARIABLE)
            generator->smaller_count = generator->variable_count;
    }
    if (may_collapse(generator, equation.left))
        return;

    generator->recursive = declared->arity && !declared->infix ? head : 0;
    if (!catch_all && uses(generator, FEATURE_CONDITIONS, 35))
        equation.condition = term(generator, TRUTH_SORT, 2);
    if (equation.condition && equation.condition->head == OPERATOR_TRUE)
        equation.condition = NULL;
    bool raises = typing->result > TOP_SORT && uses(generator, FEATURE_ERROR_SORTS, 15);
    equation.right = term(generator, raises ? TOP_SORT : typing->result, below(generator, 4));
    if (!is_repeated(specification, &equation))
        specification->equations[specification->equation_count++] = equation;
}

static int calls_of(const Specification *specification, const Tree *tree, int head)
{
    int count = tree->head == head;
    for (int i = 0; i < specification->operators[tree->head].arity; i++)
        count += calls_of(specification, tree->arguments[i], head);
    return count;
}

/* The step of a loop: `f(c(X), ...) = ... f(X, ...) ...`, or the same on a number with a condition or an `if`. */
static void add_step(Generator *generator, int head, Layer layer)
{
    Specification *specification = generator->specification;
    const Function *declared = &specification->operators[head];
    enter_scope(generator, layer, head);
    Equation equation = {.left = tree_new(specification, head), .layer = layer};
    for (int i = 0; i < declared->arity; i++)
        equation.left->arguments[i] = new_variable(generator, declared->wide.arguments[i]);
    Tree *base = term(generator, declared->wide.result, 1), *count = generator->count = generator->variables[0];
    if (count->sort == NUMBER_SORT) {
        equation.condition = apply_to(generator, OPERATOR_LESS, numeral(generator, 0), count);
        generator->count = apply_to(generator, OPERATOR_MINUS, count, numeral(generator, 1));
    } else {
        equation.left->arguments[0] = apply_to(generator, generator->successor, count, NULL);
    }
    generator->recursive = head;
    equation.right = term(generator, declared->wide.result, LOOP_DEPTH);
    for (int left = 3; left > 0 && calls_of(specification, equation.right, head) < 2; left--)
        equation.right = term(generator, declared->wide.result, LOOP_DEPTH);
    if (equation.condition && chance(generator, 60)) {
        equation.right = apply_to(generator, OPERATOR_IF, equation.condition, equation.right);
        equation.right->arguments[2] = base;
        equation.condition = NULL;
    }
    specification->equations[specification->equation_count++] = equation;
}

static void add_definitions(Generator *generator)
{
    Specification *specification = generator->specification;
    for (int head = OPERATOR_FIRST_FREE; head < specification->operator_count; head++) {
        const Function *declared = &specification->operators[head];
        bool defined = head >= generator->first_defined;
        if (head == generator->endless || head == generator->successor ||
            !(defined || (declared->arity && chance(generator, declared->infix ? 50 : 8))))
            continue;
        Layer layer = below(generator, 2);
        if (declared->loops)
            add_step(generator, head, layer);
        for (int left = !declared->loops + below(generator, defined && declared->arity ? 3 : 2); left > 0; left--)
            add_equation(generator, head, chance(generator, 15) ? LAYER_MODULE : layer, false);
        if (defined && (declared->wide.result == NUMBER_SORT || chance(generator, declared->loops ? 85 : 55)))
            add_equation(generator, head, layer, true);
    }
}

/* `endless = more(endless)`, where `more` reduces its argument. */
static void add_divergence(Generator *generator)
{
    Specification *specification = generator->specification;
    generator->endless = specification->operator_count;
    add_operator(generator, "endless", 0, TOP_SORT);
    add_operator(generator, "more", 1, TOP_SORT)->wide.arguments[0] = TOP_SORT;
    Equation equation = {tree_new(specification, generator->endless), tree_new(specification, generator->endless + 1),
                         NULL, LAYER_LIBRARY};
    equation.right->arguments[0] = equation.left;
    specification->equations[specification->equation_count++] = equation;
}

static void add_passage(Generator *generator, Layer layer)
{
    Specification *specification = generator->specification;
    if (chance(generator, 60))
        add_operator(generator, "n", 0, subsort(generator, TOP_SORT))->layer = layer;
    for (int left = 1 + below(generator, 3); left > 0; left--) {
        /* The first operator is the identity of every theory, and stays as it is. */
        int head = OPERATOR_FIRST_FREE + 1 + below(generator, specification->operator_count - OPERATOR_FIRST_FREE - 1);
        if (head != generator->endless)
            add_equation(generator, head, layer, false);
    }
}

/* Takes the busiest of a few, if any of them ends. */
static void add_goal(Generator *generator, Layer layer)
{
    Specification *specification = generator->specification;
    Goal best = {0};
    for (int left = 1 + below(generator, GOAL_TRIES), most = -1; left > 0; left--) {
        enter_scope(generator, layer, specification->operator_count);
        int head = generator->first_defined + below(generator, generator->limit - generator->first_defined);
        while (head > generator->first_defined && !specification->operators[head].loops &&
               uses(generator, FEATURE_LOOPS, 70))
            head--;
        bool call = specification->operators[head].layer <= layer && chance(generator, 75);
        int depth = 2 + below(generator, 3);
        Goal goal = {call ? application(generator, head, depth) : term(generator, TOP_SORT, depth), layer};
        Verdict verdict = naive_reduce(specification, goal);
        if (verdict.answer && verdict.rewrites > most) {
            best = goal;
            most = verdict.rewrites;
        }
        free(verdict.answer);
    }
    if (best.term)
        specification->goals[specification->goal_count++] = best;
}

static void add_goals(Generator *generator, Layer layer, int count)
{
    for (; count > 0; count--)
        add_goal(generator, layer);
}

Specification *generate(uint64_t seed, unsigned allowed_features)
{
    Generator generator = {.specification = specification_new(seed), .random = {seed}};
    generator.features = (unsigned)below(&generator, FEATURE_ALL + 1) | (chance(&generator, 50) ? FEATURE_LOOPS : 0);
    generator.features &= allowed_features;
    add_signature(&generator);
    if (uses(&generator, FEATURE_DIVERGENCE, 50))
        add_divergence(&generator);
    add_definitions(&generator);
    add_goals(&generator, LAYER_MODULE, 8);
    if (generator.features & FEATURE_PASSAGES) {
        for (Layer layer = LAYER_PASSAGE; layer <= LAYER_LATE_PASSAGE; layer++) {
            int goal_count = generator.specification->goal_count;
            add_passage(&generator, layer);
            add_goals(&generator, layer, 4);
            /* Only a reduction separates the two parts of a passage. */
            if (generator.specification->goal_count == goal_count)
                break;
        }
        add_goals(&generator, LAYER_MODULE, 2);
    }
    return generator.specification;
}
